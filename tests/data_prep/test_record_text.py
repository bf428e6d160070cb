"""Turns, citations, questions and appeals, on text written in the Record's style."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from party_loyalty.data_prep.questions import question_kind
from party_loyalty.data_prep.record.citations import cited_measures
from party_loyalty.data_prep.record.proceedings import follow
from party_loyalty.data_prep.record.stance import appeals, sentences
from party_loyalty.data_prep.record.turns import CHAIR, REPORTER, heading, split_turns

PAGE = """
                      WIDGET SAFETY ACT

  The SPEAKER. The gentlewoman is recognized.
  Ms. ADLER of New Mexico. Mr. Speaker, widgets
are

[[Page H12]]

unsafe, and [[Page H13]] I include a letter:

       Mr. BOYD. This is the letter, in which
     somebody else speaks.

  That is all.
  (Mr. McCOY asked and was given permission to revise and extend.)
  Mr. McCOY. No.
"""


def test_turns_leave_out_documents_and_page_marks():
    assert [(turn.speaker, turn.state, turn.text) for turn in split_turns(PAGE)] == [
        (CHAIR, "", "The gentlewoman is recognized."),
        ("ADLER", "New Mexico", "Mr. Speaker, widgets are unsafe, and I include a letter: That is all."),
        (REPORTER, "", "(Mr. McCOY asked and was given permission to revise and extend.)"),
        ("MCCOY", "", "No."),
    ]
    assert heading(PAGE) == "WIDGET SAFETY ACT"


def test_a_quorum_call_does_not_take_the_place_of_the_vote():
    text = (
        "  The CHAIRMAN. The question is on the amendment offered by the gentleman from Ohio [Mr. Boyd].\n"
        "  The call was taken by electronic device.\n\n          [Roll No. 7]\n\n"
        "  The CHAIRMAN. The pending business is the demand of the gentleman for a recorded vote.\n"
        "  The vote was taken by electronic device.\n\n          [Roll No. 8]\n"
    )
    assert [(put.kind, put.sponsor, put.roll) for put in follow(split_turns(text)).put] == [
        ("amendment", "boyd", 8)
    ]


def test_citations_are_spelled_as_in_voteview():
    text = "H.R. 1, H. Con. Res. 63, House Resolution 5, S.J. Res. 2, S. 21, but not U.S. 66"
    assert cited_measures(text) == ["HR1", "HCONRES63", "HRES5", "SJRES2", "S21"]


@pytest.mark.parametrize(
    ("question", "kind"),
    [
        ("On Passage", "final"),
        ("On Motion to Concur in the Senate Amendment", "final"),
        ("Passage, Objections of the President Notwithstanding", "final"),
        ("On agreeing to the Substitute Amendment", "amendment"),
        ("Recommit Conference Report with Instructions", "recommit"),
        ("On Motion to Table the Resolution", "table"),
        ("Table Motion to Reconsider", "routine"),
        ("On Retaining Title IV", "part"),
        ("Supend the Rules and Pass", "final"),
        ("On Agreeing to the Resolution", "final"),
        ("On Question of Consideration of Conference Report", "other"),
        ("On Motion to Rise", "routine"),
        ("On the Cloture Motion", "other"),
    ],
)
def test_kinds_of_question(question, kind):
    assert question_kind(question) == kind


@pytest.mark.parametrize(
    ("sentence", "expected"),
    [
        ("I urge you to reject the substitute and pass the bill.", [("amendment", -1), ("measure", 1)]),
        ("I rise in opposition to this rule and the underlying bill.", [("rule", -1), ("measure", -1)]),
        ("I cannot support this conference report.", [("measure", -1)]),
        ("I ask for an ``aye'' vote.", [("", 1)]),
        ("Vote ``no'' on the motion to recommit.", [("recommit", -1)]),
        ("I hope that the amendment will be rejected.", [("amendment", -1)]),
        ("I urge my colleagues to sustain the veto.", [("measure", -1)]),
        ("Last year they voted against the bill.", []),
    ],
)
def test_appeals(sentence, expected):
    assert [(appeal.topic, appeal.direction) for appeal in appeals(sentence)] == expected


PIECES = [
    *PAGE.splitlines(keepends=True),
    *(
        "\n",
        "  ",
        "     ",
        "Mr. ",
        "  Mr. BOYD.",
        "[Roll No. 4]",
        "(",
        "``no''",
        "I urge ",
        "H.R. 7",
        "= NOTE =",
    ),
    *(
        "  The SPEAKER. The question is on ",
        "the amendment ",
        "offered by Mr. ",
        "The unfinished business is ",
    ),
    *("  The amendment was agreed to.\n", "      Motion to Recommit Offered by Mr. Boyd\n", "is withdrawn"),
]


@settings(derandomize=True, max_examples=300, deadline=None, database=None)
@given(st.lists(st.sampled_from(PIECES) | st.text(max_size=6), max_size=40).map("".join))
def test_any_text_parses_and_leaves_a_later_speech_whole(noise):
    turns = split_turns(noise + "\n          ____\n  Ms. ZANE. Vote for the bill.\n")
    assert (turns[-1].speaker, turns[-1].text) == ("ZANE", "Vote for the bill.")
    proceedings = follow(turns)
    assert [put.roll for put in proceedings.put if put.roll] == [turn.roll for turn in turns if turn.roll]
    for position, turn in enumerate(turns):
        pending = proceedings.under_debate(position)
        assert pending is None or pending.kind != "final"
        assert all(a.direction in (1, -1) for sentence in sentences([turn.text]) for a in appeals(sentence))
