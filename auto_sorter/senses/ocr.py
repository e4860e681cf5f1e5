from auto_sorter.senses.optional.ocr import find_tesseract as find_tesseract
from auto_sorter.senses.optional.ocr import ocr_problem as ocr_problem
