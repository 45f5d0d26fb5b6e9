"""Loading documents, and what follows when they change."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from clew.agent.documents.findings import Counts
from clew.agent.documents.library import Library
from clew.agent.readers import read_graph
from clew.graph_store.documents.naming import terms_index, vector_index
from clew.graph_store.errors import UserError
from clew.graph_store.loading import load
from support.shelves import ARTICLES, WordEmbedder, articles, document

TEXTS = list(ARTICLES.values())


def stored(library, query):
    rows = library.space.records.read(query, {"space": library.space.name})
    return sorted(tuple(row.values()) for row in rows)


def orphans(library):
    return stored(
        library,
        """MATCH (n:ClewEntity|ClewPassage|ClewDocument {space: $space})
        WHERE NOT (n:ClewDocument) AND NOT EXISTS { (n)<--() } OR NOT EXISTS { (n)--() }
        RETURN n.key""",
    )


def test_only_what_changed_is_embedded_again(library):
    library.load([document("a.txt", *TEXTS[:3]), document("b.txt", TEXTS[3])])
    edited = document("a.txt", "A preface by Hanne Brook.", TEXTS[0], TEXTS[2])
    report = library.load([edited, document("b.txt", TEXTS[3])])
    assert report.documents == Counts(changed=1, unchanged=1)
    assert report.passages == Counts(changed=1, unchanged=3)
    assert [hit.text for hit in library.passages(report.fresh)] == ["A preface by Hanne Brook."]
    assert library.search("Salt Orchard").hits[0].id == "a.txt#2"
    assert not library.load([edited, document("b.txt", TEXTS[3])]).changed


def test_a_removed_document_takes_what_only_it_supported(library):
    kept, elsewhere = document("a.txt", TEXTS[0]), document("c.txt", TEXTS[2], folder="/other")
    library.load([kept, document("b.txt", TEXTS[1]), document("x.pdf", TEXTS[3]), elsewhere])
    report = library.load([kept], ["/shelf"], keep=["/shelf/x.pdf"])
    assert report.documents == Counts(removed=1, unchanged=1)
    names = stored(library, "MATCH (e:ClewEntity {space: $space}) RETURN e.name")
    assert ("Ilse Varnhagen",) in names
    assert ("Tromsdal",) not in names
    assert "Tromsdal" not in library.overview("What are the main themes?").text
    library.load([], replace=True)
    assert library.size() == (0, 0)
    assert stored(library, "MATCH (n {space: $space}) WHERE NOT n:ClewSpace RETURN n.key") == []
    assert library.search("Salt Orchard").hits == ()


def test_any_series_of_loads_leaves_just_the_last(library):
    folders = st.dictionaries(
        st.sampled_from("abc"), st.lists(st.sampled_from(TEXTS), min_size=1, max_size=4)
    )

    @settings(max_examples=8)
    @given(folders)
    def check(folder):
        library.load([document(name, *texts) for name, texts in folder.items()], ["/shelf"])
        passages = "MATCH (p:ClewPassage {space: $space})"
        assert stored(library, f"{passages} RETURN p.id, p.text") == sorted(
            (f"{name}#{n}", text) for name in folder for n, text in enumerate(folder[name], 1)
        )
        assert orphans(library) == []
        themes = stored(library, "MATCH (t:ClewTheme {space: $space}) RETURN t.id, t.size")
        assert themes == stored(library, f"{passages} RETURN p.theme, count(*)")

    check()


def test_a_load_that_was_cut_short_leaves_nothing(library):
    long = document("long.txt", *(f"Entry {n} of the log." for n in range(700)))

    def interrupt(stage, done, total):
        if done:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        library.load([long], progress=interrupt)
    assert stored(library, "MATCH (n {space: $space}) WHERE NOT n:ClewSpace RETURN n.key") == []
    library.load([long])
    assert library.size() == (1, 700)
    assert library.search("entry 699").hits[0].id == "long.txt#700"


def test_entities_are_linked_to_the_domain_graph_whichever_came_first(library, tmp_path):
    library.load([articles(titled=False)])
    path = tmp_path / "graph.txt"
    path.write_text("The Salt Orchard|directed_by|Ilse Varnhagen\n")
    load(library.space, read_graph([path]), allow_shared=True)
    library.load([document("review.txt", "Nobody filmed rain as Ilse Varnhagen did.")])
    [director] = library.space.names.exact(["ilse varnhagen"])
    assert library.search("filmed rain").hits[0].nodes == (director.key,)
    assert len(library.search("The Salt Orchard").hits[0].nodes) == 2


def test_typed_facts_go_with_their_passage(library):
    [key] = library.load([document("a.txt", "The kiln needs a flue.")]).fresh
    library.add_facts(key, [("kiln", "needs", "flue", "needs a flue"), ("it", "is", "hot", "")])
    assert library.passages([key])[0].facts == (("kiln", "needs", "flue", "needs a flue"),)
    library.load([], replace=True)
    assert orphans(library) == []
    with pytest.raises(UserError, match="no passage"):
        library.add_facts(key, [])


def test_another_embedder_is_refused_until_all_is_embedded_again(library):
    library.load([articles()])
    other = Library(library.space, WordEmbedder("other", 64))
    for use in (lambda: other.search("film"), lambda: other.load([document("a.txt", "Text.")])):
        with pytest.raises(UserError, match=r"words \(256 dimensions\).*other.*clew embed"):
            use()
    assert other.embed_again() == len(ARTICLES)
    assert other.search("fishing town", mode="vector").hits[0].id == "Tromsdal"
    assert other.overview("What are the main themes?").themes
    with pytest.raises(UserError, match="clew embed"):
        library.search("film")


def test_dropping_a_space_takes_its_indexes(library):
    library.load([articles()])
    own = {(terms_index(library.space.name),), (vector_index(library.space.name),)}
    assert own <= set(stored(library, "SHOW INDEXES YIELD name"))
    library.space.drop()
    assert own.isdisjoint(stored(library, "SHOW INDEXES YIELD name"))
    assert stored(library, "MATCH (n {space: $space}) RETURN n.key") == []
