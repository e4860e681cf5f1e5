"""`history TEXT` finds a file, and tells where it is now."""

from support.world import always

MAIL = "From: Adobe Billing <billing@adobe.example>\nSubject: Hello\n\nThank you.\n"


def places(world, sorter, text, **options):
    return [hit.path and world.short(hit.path) for hit in sorter.history.search(text, **options)]


def test_by_name_sender_or_words_whether_answered_learned_or_filed_unasked(world):
    world.configure(always("extension", "md", "Documents/Auto"))
    sorter = world.sorter()
    world.put("Documents/Mail/m.eml", MAIL, age_days=9)
    sorter.learn()
    sorter.teach(world.drop("1.txt", "Adobe invoice"), "Documents/Bills")
    sorter.teach(world.drop("AdobeReader.bin"), "Documents/Programs", name="viewer.bin")
    sorter.teach(world.drop("2.txt", "Other invoice"), "Documents/Bills")
    for name, text in (("3.md", "An Adobe invoice"), ("4.md", "Adobes are houses")):
        sorter.apply(sorter.propose(world.drop(name, text)))
    newest_first = ["Auto/3.md", "Programs/viewer.bin", "Bills/1.txt", "Mail/m.eml"]
    assert places(world, sorter, "adobe") == [f"Documents/{path}" for path in newest_first]
    assert places(world, sorter, "adobe", limit=1) == ["Documents/Auto/3.md"]
    bills = str(world.documents / "Bills")
    assert places(world, sorter, "adobe", under=bills) == ["Documents/Bills/1.txt"]


def test_a_file_is_followed_after_corrections_and_moves_by_hand(world):
    sorter = world.sorter()
    filed = sorter.teach(sorter.teach(world.drop("lease.txt"), "Documents/A"), "Documents/B")
    (hit,) = sorter.history.search("lease")
    assert (hit.arrived_as, hit.path) == (str(world.inbox / "lease.txt"), str(filed))
    moved = filed.rename(world.documents / "A/flat.txt")
    assert places(world, sorter, "lease") == ["Documents/A/flat.txt"]
    moved.unlink()
    assert places(world, sorter, "lease") == [None]
