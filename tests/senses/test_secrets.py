"""Secrets by name and by structure. All of them are made up."""

import pytest
from support import samples

from auto_sorter.senses.content import Content
from auto_sorter.senses.secret_text import are_secret_words

PRIVATE = Content(problem="holds keys or passwords", is_private=True)
WALLET = "legal winner thank year wave sausage worth useful zebra vintage timber yellow"
LOGINS = [("Site", "User name", "Password"), ("bank", "sam", "hunter"), ("shop", "sam", "tiger")]


@pytest.mark.parametrize(
    "name",
    [
        *(".env", ".env.local", "id_ed25519", "server.pem", "vault.kdbx", "Chrome Passwords.csv"),
        *("github-recovery-codes.txt", "Backup-codes-me.txt", "client_secret_1.json"),
        *("me_accessKeys.csv", "logins (1).csv", "1Password Emergency Kit.pdf", ".a.pdf.icloud"),
        "Passwords/bank.txt",
    ],
)
def test_secrets_and_placeholders_are_never_opened(no_worker, tmp_path, name):
    (tmp_path / name).parent.mkdir(exist_ok=True)
    (tmp_path / name).write_text("hunter2")
    no_worker.warm(str(tmp_path / name))
    content = no_worker.read(str(tmp_path / name), deep=True)
    assert content.problem
    assert content.is_private != name.endswith(".icloud")
    assert no_worker.ocr(str(tmp_path / name)) == content


@pytest.mark.parametrize(
    "text",
    [
        "-----BEGIN OPENSSH PRIVATE KEY-----\nabc",
        "name,url,username,password,note\r\nbank,,me,hunter2,",
        '"Account","Login Name","Password"\n"bank","me","hunter2"',
        "My logins, exported 2025\n\nSite,User,Password\nbank,me,hunter",
        "Dienst;Benutzername;Kennwort\nBank;ich;jäger",
        "Site;Identifiant;Mot de passe\nbanque;moi;chasseur",
        "| Service | Login | PW |\n|---|---|---|\n| bank | me | hunter |",
        "url,username,encrypted,login_password\nbank,me,0,hunter",
        "Family\nNo.;Where;Login (e-mail);Password (new)\n1;bank;me;hunter",
        "Mine\nShop,Password\nbooks,hunter",
        "Shop\nPassword\nbooks\nhunter22\nshoes\ntiger99\nend",
        "Password: your2cats",
        "<KeePassFile><Root><Entry><String><Key>Title</Key>",
        "<entry><title>bank</title><password>hunter</password></entry>",
        '{"items": [{"login": {"password": "hunter2"}}]}',
        "Router\npassword: correct horse battery staple",
        "Hi Sam, the wifi password is Tiger-2025 if you need it.",
        "**Passwort:** geheim",
        "Password:\nTr0ub4dor&3",
        "Password: $unshine99",
        "Password: password123",
        "DB_PASSWORD=hunter",
        "mail\nuser: sam\npw: hunter",
        "账号：sam\n密码：laohu88",
        "SAVE YOUR BACKUP CODES\n1234 5678",
        "Wiederherstellungscodes\nab12cd34\nef56ab78\n90cd12ef",
        "BitLocker recovery key\n123456-234567-345678-456789-567890-678901-789012-890123",
        "3f9a1-c07be\n88d20-4aa1f\nb71c3-90e2d\n05fe8-d1c44\n6ab09-7732e\ne4d5c-1b8a0",
        "q7x2m9ka\nb3n8w1zd\nh5t0c6ye\nr9j4v2pu\nf1s7l3go\nd8k6a0xi",
        WALLET,
        f"MetaMask, set up on 3 May. Do not share this:\n{WALLET.upper()}\nMain account",
        "\n".join(f"{number}. {word}" for number, word in enumerate(WALLET.split(), 1)),
        WALLET.replace("sausage", "sausge"),
        "abandon " * 11 + "about",
    ],
)
def test_secret_text_under_a_harmless_name_is_dropped(read, tmp_path, text):
    (tmp_path / "export.txt").write_text(text, "utf-8")
    assert read(tmp_path / "export.txt") == PRIVATE


def test_in_any_format(read, tmp_path):
    table = "".join("<tr><td>" + "<td>".join(row) for row in LOGINS)
    (tmp_path / "a.html").write_text(f"<h1>Mine</h1><table>{table}</table>")
    (tmp_path / "a.csv").write_text("\n".join(map(",".join, LOGINS)), "utf-16")
    (tmp_path / "a.json").write_text(str(WALLET.split()))
    (tmp_path / "no ending").write_text(WALLET)
    samples.workbook(tmp_path / "a.xlsx", [("Our accounts",), *LOGINS])
    samples.pdf(tmp_path / "a.pdf", "\n".join(map(" ".join, LOGINS)))
    samples.docx(tmp_path / "a.docx", WALLET)
    samples.eml(tmp_path / "a.eml", "a@b.example", "Welcome", "Your password: Xk3-pq9")
    assert [path.name for path in tmp_path.iterdir() if not read(path).is_private] == []


@pytest.mark.parametrize(
    "text",
    [
        "The key point: choose a long password, and keep it secret.",
        "Username\nPassword\nForgot your password?\nSign in",
        "User name: ________\nPassword: ________",
        "Password: the one that you chose when you signed up",
        "def log_in(user, password: str):\n    password = getpass()\n    self.password = password",
        "password: ${DB_PASSWORD}\npassword: <your password>",
        "Enter your name, email, password, and age.\nThen press OK.",
        "Keep recovery codes somewhere safe, says the report of 2024.",
        "Booking for user Sam\nPIN: 4471",
        "milk eggs bread butter cheese apples onions rice pasta tomatoes coffee soap",
        "2024-2025\n2023-2024\n2022-2023\n2021-2022\n2020-2021\n2019-2020",
        "word " * 300,
    ],
)
def test_talk_of_secrets_is_read(read, tmp_path, text):
    (tmp_path / "secretary.txt").write_text(text, "utf-8")
    assert read(tmp_path / "secretary.txt").text.split() == text.split()


def test_secrets_of_which_only_the_words_are_left():
    assert are_secret_words(["metamask", *WALLET.split()[:10]])
    assert are_secret_words(["dienst", "kennwort", "jäger"])
    assert not are_secret_words(["invoice", "for", "the", "garden", "work"])
