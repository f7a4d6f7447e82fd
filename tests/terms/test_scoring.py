import nerpipe
from nerpipe.examples.example import Example, Span
from nerpipe.examples.reading import read_examples
from nerpipe.scoring.counts import Counts
from nerpipe.scoring.term_lists import score_terms
from tests.toy import found, train_toy


def terms(*places):
    return [Span(start, end, "term") for start, end in places]


def surfaces(example):
    return [example.text[start:end] for start, end, _ in example.spans]


def test_both_scorings_on_a_case_worked_by_hand():
    # Gold: [[Bilge] pump], keel, keel. Found: Bilge, [old [keel]], keel.
    gold = Example(
        text="Bilge pump, old keel, keel", spans=terms((0, 5), (0, 10), (16, 20), (22, 26))
    )
    assert score_terms([gold], [terms((0, 5), (12, 20), (16, 20), (22, 26))]) == {
        "outermost phrases": Counts(gold=2, found=3, right=1),
        "full lists": Counts(gold=3, found=3, right=2),
        "tokens": Counts(gold=4, found=4, right=3),
    }


def test_acter_with_and_without_named_entities(project):
    root, tags = "sea/annotated", "annotations/sequential_annotations/iob_annotations"
    project.write(f"{root}/texts/sea_en_01.txt", 'Arden has a "bilge pump".')
    for folder, ending, name in (("without", "", "O"), ("with", "_nes", "B")):
        rows = f"Arden\t{name}\nhas\tO\na\tO\nbilge\tB\npump\tI\n.\tO\n"
        project.write(
            f"{root}/{tags}/{folder}_named_entities/sea_en_01_seq_terms{ending}.tsv", rows
        )
        listed = "bilge\tSpecific_Term\nbilge pump\tSpecific_Term\n" + "arden\tNE\n" * bool(ending)
        project.write(
            f"{root}/annotations/unique_annotation_lists/sea_en_terms{ending}.tsv", listed
        )
    [plain], [named] = (
        read_examples([f"{project.sources}{part}"]) for part in ("", "#with-entities")
    )
    assert surfaces(plain) == ["bilge", "bilge pump"] and plain.domain == "sea_en"
    assert surfaces(named) == ["Arden", "bilge", "bilge pump"]


def test_rd_tec_keeps_what_both_annotators_marked(project):
    paper = '<Paper acl-id="X1"><Section><S>A <term>parser</term> reads {}.</S></Section></Paper>'
    project.write("annotator1/X1_abstr.xml", paper.format("<term>text</term>"))
    project.write("annotator2/X1_abstr.xml", paper.format("text"))
    [example] = read_examples([str(project.sources)])
    assert surfaces(example) == ["parser"]


def test_the_baseline_tags_outermost_spans_only(tmp_path):
    encoder = {"kind": "cnn", "buckets": 500, "width": 32}
    training = {"learning_rate": 0.005, "epochs": 8}
    model = nerpipe.load(train_toy(tmp_path, "iob", encoder=encoder, training=training)[0])
    assert found(model, "We met at Corvo Water Board.") == {("Corvo Water Board", "org")}
