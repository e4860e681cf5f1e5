from auto_sorter.cli.main import main

main()
