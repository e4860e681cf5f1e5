"""What a document is for within its subject: a lecture, an exam, the minutes of a meeting."""

import re

from auto_sorter.learner.words import plain

# The name of a folder, and the words that tell it, without case and accents.
_STUDY = {
    "Lectures": "lecture lectures lec lect",
    "Quizzes": "quiz quizzes quizz",
    "Exams": "exam exams examination midterm midterms midsem midsems endsem endsems",
    "Assignments": "assignment assignments homework pset exercise exercises worksheet",
    "Labs": "lab labs",
    "Tutorials": "tutorial tutorials recitation",
    "Vorlesung": "vorlesung",
    "Übungen": "ubung ubungen ubungsblatt uebung aufgabe aufgaben",
    "Klausuren": "klausur prufung",
    "Cours": "cours",
    "Exercices": "devoir exercice exercices",
    "Examen": "examen tentamen",
    "Ejercicios": "tarea ejercicios",
    "Aulas": "aula",
    "Prova": "prova avaliacao exame esame",
    "Лекции": "лекция лекции",
    "Задания": "дз задание задания",
    "Лабораторные работы": "лаб лабораторная лабораторнои",
}
_OF_A_SUBJECT = {
    "Meetings": "meeting meetings minutes agenda attendees",
    "Reports": "report reports",
    "Drawings": "drawing drawings",
    "Protokolle": "protokoll tagesordnung anwesende anwesend",
    "Berichte": "bericht",
}
# These gather their subjects: `Papers/Compilers`. The others divide one: `Compilers/Lectures`.
_OVER_SUBJECTS = {
    "Papers": "abstract arxiv",
    "Recipes": "recipe recipes ingredients",
    "Rezepte": "rezept zutaten",
    "Recettes": "recette",
    "Recetas": "receta",
    "菜谱": "配料 原料",
    "Sheet music": "allegro allegretto andante adagio moderato sonata sonatina nocturne prelude"
    " etude partitura partitur musescore imslp",
    "Wallpapers": "wallpaper wallpapers",
}
ROLES = frozenset(_STUDY | _OF_A_SUBJECT)
STUDY_ROLES = frozenset(_STUDY)
LEADING_ROLES = frozenset(_OVER_SUBJECTS)
ROLE_BY_WORD = {
    word: role
    for role, words in (_STUDY | _OF_A_SUBJECT | _OVER_SUBJECTS).items()
    for word in words.split()
} | dict.fromkeys(("problem set", "problem sheet", "hw#"), "Assignments")
_WORD = re.compile(r"problem s(?:et|heet)|hw#|[^\W\d_]+")


def with_role(subject: str, role: str) -> str:
    """The name for a folder that holds one role of a subject. Lectures go without saying."""
    if role == "Lectures":
        return subject
    is_english = role.isascii() and role.endswith("s")
    return f"{subject} {role.lower() if is_english else role}"


def role_in(text: str) -> str:
    """The role that the first telling word stands for, or an empty string."""
    text = re.sub(r"hw[ -]?\d", "hw#", plain(text).replace("_", " "))
    found = map(ROLE_BY_WORD.get, _WORD.findall(text))
    return next(filter(None, found), "")
