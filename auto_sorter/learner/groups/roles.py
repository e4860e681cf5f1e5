"""What a document is for within its subject: a lecture, an exam, the minutes of a meeting."""

from collections.abc import Iterable

# The folder's name, and the words that tell it, without case and accents.
_STUDY = {
    "Lectures": "lecture lectures lec lect vorlesung cours aula clase lezione лекция лекции",
    "Quizzes": "quiz quizzes quizz",
    "Exams": "exam exams examination midterm midterms midsem endsem klausur prufung examen prova"
    " avaliacao esame tentamen экзамен",
    "Assignments": "assignment assignments homework hw pset exercise exercises worksheet ubung"
    " ubungen ubungsblatt uebung aufgabe aufgaben devoir exercice exercicios tarea ejercicios дз"
    " задание задания",
    "Labs": "lab labs laboratory praktikum лаб лабораторная",
    "Tutorials": "tutorial tutorials tutorium recitation",
}
_OTHER = {
    "Meetings": "meeting meetings minutes agenda attendees protokoll tagesordnung reunion ata acta",
    "Reports": "report reports bericht rapport informe relatorio отчет",
    "Papers": "abstract arxiv",
    "Recipes": "recipe recipes ingredients rezept zutaten recette receta ingredientes 配料 原料",
    "Sheet music": "allegro andante adagio moderato sonata sonatina nocturne prelude etude"
    " partitura partitur musescore imslp",
    "Wallpapers": "wallpaper wallpapers",
    "Drawings": "drawing drawings",
}
STUDY_ROLES = frozenset(_STUDY)
# These gather their subjects: `Papers/Compilers`. The others divide one: `Compilers/Lectures`.
LEADING_ROLES = frozenset({"Papers", "Recipes", "Sheet music", "Wallpapers"})
ROLE_BY_WORD = {word: role for role, words in (_STUDY | _OTHER).items() for word in words.split()}
ROLE_BY_WORD |= dict.fromkeys(("problem set", "problem sheet"), "Assignments")


def role_in(words: Iterable[str]) -> str:
    """The role that the first telling word stands for, or an empty string."""
    before = ""
    for word in words:
        if role := ROLE_BY_WORD.get(word) or ROLE_BY_WORD.get(f"{before} {word}"):
            return role
        before = word
    return ""
