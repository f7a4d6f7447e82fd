import gzip
import io
import json
import tarfile
import zipfile

import pytest

from nerpipe.errors import NerpipeError
from nerpipe.examples.iob import tags_to_spans
from nerpipe.examples.reading import read_examples

NESTED = [("Arden", "place"), ("Arden Bank", "org")]
GENIA = """<?xml version="1.0"?><!DOCTYPE set SYSTEM "gpml.dtd"><set><article>
<articleinfo><bibliomisc>INVENTED:1</bibliomisc></articleinfo><title><sentence>The <cons
sem="G#other_name"><cons sem="G#DNA_domain_or_region"><cons sem="G#protein_molecule">QX-2</cons> gene</cons>
expression</cons> &amp; <cons sem="(AND G#cell_type G#cell_type)"><cons>B</cons> and <cons>T</cons>
<cons>cells</cons></cons>.</sentence></title></article></set>"""
FORMS = {
    "chars.jsonl": '{"text": "Arden Bank shut", "spans": [[0, 5, "place"], [0, 10, "org"]]}\n',
    "tokens.jsonl": '{"tokens": ["Arden", "Bank", "shut"], "spans": [[0, 1, "place"], [0, 2, "org"]]}',
    "doccano.jsonl": '{"id": 1, "text": "Arden Bank shut", "label": [[0, 6, "place"], [0, 10, "org"]]}',
    "named.jsonl": '{"text": "Arden Bank shut", "tokens": [{"id": 0}], "spans": [{"start": 0, "end": 5, '
    '"label": "place"}, {"start": 0, "end": 10, "label": "org"}]}',
    "columns.conll": "Arden B-org B-place\nBank I-org O\nshut O O\n\n",
    "joined.iob": "Arden\tB-org|U-place\nBank\tL-org\nshut\tO\n",
    "numbered.tsv": "# a comment\n1\tArden\tB-org\tB-place\n2\tBank\tI-org\tO\n3\tshut\tO\tO\n",
    "train.txt": "-DOCSTART- -X- O O O\n\nArden NNP B-NP I-org I-place\nBank NNP I-NP I-org O\n"
    "shut VBD B-VP O O\n",
}
SAVED_AS = {
    "plain": str.encode,
    "windows": lambda text: text.replace("\n", "\r\n").encode("utf-8-sig"),
    "utf-16": lambda text: text.encode("utf-16"),
}


def marked(source):
    return [
        sorted((example.text[start:end], label) for start, end, label in example.spans)
        for example in read_examples([str(source)])
    ]


def write_brat(folder, text, annotations, name="story"):
    (folder / f"{name}.txt").write_bytes(text.encode())
    (folder / f"{name}.ann").write_bytes(annotations.encode())


@pytest.mark.parametrize("saved_as", SAVED_AS)
@pytest.mark.parametrize("name", FORMS)
def test_every_form_gives_the_same_spans(name, saved_as, tmp_path):
    (tmp_path / name).write_bytes(SAVED_AS[saved_as](FORMS[name]))
    assert marked(tmp_path / name) == [NESTED]


@pytest.mark.parametrize(
    ("tags", "expected"),
    [
        ("B-a I-a B-a O", [(0, 2, "a"), (2, 3, "a")]),
        ("I-a I-a I-b O I-b", [(0, 2, "a"), (2, 3, "b"), (4, 5, "b")]),
        ("S-a B-a E-a I-a", [(0, 1, "a"), (1, 3, "a"), (3, 4, "a")]),
        ("B I O B-cell-line", [(0, 2, "term"), (3, 4, "cell-line")]),
    ],
)
def test_tag_schemes(tags, expected):
    assert list(tags_to_spans(tags.split())) == expected


def test_a_hash_sign_can_be_a_token(tmp_path):
    (tmp_path / "a.conll").write_text("# O\n#Arden B-place\n")
    assert [example.text for example in read_examples([str(tmp_path)])] == ["# #Arden"]


def test_conllu_keeps_its_words_and_spaces(tmp_path):
    rows = [("1-2", "Don't", "_"), ("1", "Do", "AUX"), ("2", "n't", "PART"), ("3", "go", "VERB")]
    lines = (f"{n}\t{form}\t_\t{tag}" + "\t_" * 6 + "\n" for n, form, tag in rows)
    (tmp_path / "a.conllu").write_text("# text\n" + "".join(lines))
    (example,) = read_examples([str(tmp_path / "a.conllu")])
    assert example.text == "Don't go"
    assert example.spans == [(0, 2, "AUX"), (2, 5, "PART"), (6, 8, "VERB")]


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
@pytest.mark.parametrize("named", ["", "story.ann", "story.txt"])
def test_brat(named, line_end, tmp_path):
    annotations = "T1\tplace 7 12\tArden\nT2\torg 7 12;13 17\tArden Bank\n"
    annotations += "R1\tIn Arg1:T1 Arg2:T2\n#1\tNote T1\tok\n"
    write_brat(tmp_path, "😀 News\nArden Bank shut".replace("\n", line_end), annotations)
    (tmp_path / "annotation.conf").write_text("[entities]\n")
    assert marked(tmp_path / named) == [NESTED]


def test_archives_and_compression(tmp_path):
    with zipfile.ZipFile(tmp_path / "set.zip", "w") as archive:
        archive.writestr("set/a.txt", "Arden Bank shut")
        archive.writestr("set/a.ann", "T1\tplace 0 5\tArden\nT2\torg 0 10\tArden Bank\n")
        archive.writestr("set/README.txt", "About this set.")
        archive.writestr("set/b.jsonl.gz", gzip.compress(FORMS["chars.jsonl"].encode()))
    assert marked(tmp_path / "set.zip") == [NESTED, NESTED]


def test_genia_s_xml_in_its_archive(tmp_path):
    with tarfile.open(tmp_path / "genia.tgz", "w:gz") as archive:
        member = tarfile.TarInfo("term/corpus.xml")
        member.size = len(GENIA)
        archive.addfile(member, io.BytesIO(GENIA.encode()))
    assert marked(tmp_path / "genia.tgz") == [[("QX-2", "protein"), ("QX-2 gene", "DNA")]]


def test_genia_s_archive_gives_the_usual_test_set(public_data):
    genia = public_data / "genia"
    ours = marked(f"{genia}/GENIAcorpus3.02.tgz#test")
    assert ours == marked(genia / "test.text.jsonl.gz")
    assert sum(map(len, marked(genia / "test.tokens.jsonl.gz"))) == 5511


def test_parts_share_no_document(tmp_path):
    lines = [{"doc": n // 3, "text": f"text {n}", "spans": []} for n in range(600)]
    (tmp_path / "a.jsonl").write_text("\n".join(map(json.dumps, lines)))
    parts = [
        [example.doc for example in read_examples([f"{tmp_path}/a.jsonl#{part}"])]
        for part in ("train", "dev", "test")
    ]
    assert sum(map(len, parts)) == 600
    assert sum(len(set(part)) for part in parts) == 200
    assert 420 < len(parts[0]) < 540


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.jsonl", '{"text": "ab", "spans": []}\n{"text": "ab"', "line 2"),
        ("a.jsonl", '{"text": "ab", "spans": [[0, 3, "x"]]}', r"line 1: the span \[0, 3\)"),
        ("a.jsonl", '{"text": "ab"}', 'no list of "spans"'),
        ("a.jsonl", "", "no examples"),
        ("a.conll", "a O\nb B-x\nc 0\n", "line 3: '0' is no tag"),
        ("a.conll", "a O\nb\n", "line 2: there are 1 column"),
        ("a.conll", "a DT\nb NN\n", "no column holds tags"),
        ("a.ann", "T1\tx 0 1\ta\n", "its .txt file is missing"),
        ("a.xml", "<set><article>", "XML is broken"),
        ("a.xml", "<html/>", "<html> is no annotation format"),
        ("a.xml", '<!DOCTYPE set [<!ENTITY a "b">]><set/>', "entities"),
        ("a.docx", "", "Files of examples end in .jsonl"),
    ],
)
def test_bad_files_are_named(name, content, message, tmp_path):
    (tmp_path / name).write_text(content)
    with pytest.raises(NerpipeError, match=f"{name}.*{message}"):
        marked(tmp_path / name)


def test_a_brat_span_that_ends_in_an_invisible_mark(tmp_path):
    write_brat(tmp_path, "Ada Quill\u200f spoke.", "T1\tperson 0 10\tAda Quill\n")
    (example,) = read_examples([str(tmp_path)])
    assert example.spans == [(0, 9, "person")]


def test_brat_offsets_that_no_longer_fit(tmp_path):
    write_brat(tmp_path, "The Arden Bank", "T1\tplace 0 5\tArden\n")
    with pytest.raises(NerpipeError, match=r"story\.ann, line 1: the text file has other words"):
        marked(tmp_path)


def spans_in(file, content):
    file.write_text(content)
    return [
        sorted((e.text[start:end], label) for start, end, label in e.spans)
        for e in read_examples([str(file)])
    ]


@pytest.mark.parametrize(
    "line",
    [
        '{"text": "To Arden.", "labels": [[3, 8, "7"]]}',
        '{"data": "To Arden.", "label": [[3, 8, "7"]]}',
        '{"text": "To Arden.", "entities": [{"id": 1, "label": "7", "start_offset": 3, "end_offset": 8}]}',
        '{"text": "To Arden.", "annotations": [{"label": 7, "start_offset": 3, "end_offset": 8}]}',
    ],
)
def test_doccano_exports(tmp_path, line):
    assert spans_in(tmp_path / "all.jsonl", line) == [[("Arden", "7")]]


def test_only_accepted_answers_are_examples(tmp_path):
    span = '"spans": [{"start": 3, "end": 8, "label": "LOC"}]'
    lines = [
        '{"text": "No name.", "answer": "accept"}',
        *(
            f'{{"text": "To Arden.", {span}, "answer": "{a}"}}'
            for a in ("reject", "accept", "ignore")
        ),
    ]
    assert spans_in(tmp_path / "a.jsonl", "\n".join(lines)) == [[], [("Arden", "LOC")]]


def test_tags_joined_by_commas_are_layers(tmp_path):
    found = spans_in(tmp_path / "a.conll", "To\tO\nPort\tB-LOC,B-ORG\nElva\tI-LOC,I-ORG\n")
    assert found == [[("Port Elva", "LOC"), ("Port Elva", "ORG")]]


@pytest.mark.parametrize("content", ["To O\nArden B-Place name\n", "Arden B-Place name\nis O\n"])
def test_a_space_in_a_label_is_named(tmp_path, content):
    with pytest.raises(NerpipeError, match="'B-Place name' has a space"):
        spans_in(tmp_path / "a.conll", content)


def test_a_folder_of_conll_files_is_split_by_file(tmp_path):
    for number in range(30):
        sentences = (f"File\tO\n{number}\tB-N\nline{line}\tO\n" for line in range(8))
        (tmp_path / f"{number}.conll").write_text("\n".join(sentences))
    train, test = (
        {example.text.split()[1] for example in read_examples([f"{tmp_path}#{part}"])}
        for part in ("train", "test")
    )
    assert train and test and not train & test
