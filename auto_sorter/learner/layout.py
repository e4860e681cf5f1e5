"""How the kinds of feature that a file has are grouped for the policy."""

from auto_sorter.policy.layout import Layout

LAYOUT = Layout(
    {
        "name": {
            "word": ["word", "root", "char"],
            "pair": ["pair"],
            "number": ["number"],
            "affix": ["start", "end"],
            "stem": ["stem"],
            "name": ["name"],
            "date": ["named"],
        },
        "form": {
            "ext": ["ext", "type"],
            "mask": ["mask"],
            "shape": ["shape"],
            "size": ["size", "sized"],
            "bulk": ["bulk"],
            "time": ["came", "hour", "weekday"],
        },
        "facts": {
            "source": ["origin", "sender", "issuer"],
            "maker": ["author", "editor", "camera", "artist", "album", "genre"],
            "who": ["who"],
            "format": ["producer", "program", "page_size", "pages", "pixels", "frame"],
            "made": ["made", "saved"],
            "dated": ["dated"],
            "doctype": ["doctype"],
        },
        "opening": {"title": ["title"], "lead": ["lead"], "head": ["head"], "phrase": ["phrase"]},
        "topic": {"topic": ["topic"]},
        "text": {"body": ["body"]},
    }
)
