"""`grid-planner nav2-tree`, on trees as BehaviorTree.CPP takes them."""

import subprocess
import sys

import pytest

from grid_planner.cli.nav2_tree import repoint
from grid_planner.errors import InputError

POINTED = ' server_name="grid_planner/compute_path_to_pose" server_timeout="1000"'


def command(tmp_path, tree, *flags):
    (tmp_path / "tree.xml").write_bytes(tree)
    line = [sys.executable, "-m", "grid_planner", "nav2-tree", tmp_path / "tree.xml", *flags]
    return subprocess.run(line, capture_output=True, check=True)


def test_the_planning_nodes_change_and_nothing_else():
    tree = """\ufeff<?xml version="1.0"?>\r
<!-- <ComputePathToPose goal="é"/> -->\r
<root><RecoveryNode name="ComputePathToPose">
  <ComputePathToPose goal="{goal}" name='a > b server_name="x"'%s />
  <Action ID="ComputePathThroughPoses"
     server_timeout = %s server_name=%s></Action>
  <ComputePathToPose server_timeout="5000"%s/>
  <FollowPath server_timeout="10"/>
</RecoveryNode>
<TreeNodesModel><Action ID="ComputePathToPose"/></TreeNodesModel></root>"""
    name = ' server_name="grid_planner/compute_path_to_pose"'
    before = tree % ("", "'20'", "'old'", "")
    after = tree % (
        name + ' server_timeout="1000"',
        '"1000"',
        '"grid_planner/compute_path_through_poses"',
        name,
    )
    for given in (before, after):
        assert repoint(given.encode(), "grid_planner") == (after.encode(), [])


def test_another_node_name(tmp_path):
    done = command(tmp_path, b"<ComputePathToPose/>", "--node", "/robot/planner")
    assert b'server_name="/robot/planner/compute_path_to_pose"' in done.stdout


@pytest.mark.parametrize(
    "other",
    [
        '<ScriptCondition code="docked && battery < 20 || speed > 1"/>',
        """<Script code="tag := '<ComputePathToPose/>'"/>""",
        "<!-- old -- <ComputePathToPose/> --->",
        "<![CDATA[ > <ComputePathToPose/> ]]>",
        '<Wait name="a"wait_duration="5"></Wait >',
        "<Note>fish & chips &nbsp;</Note>",
    ],
)
def test_what_only_nav2s_parser_takes_is_kept(other):
    tree = f"\n<?xml version='1.0'?><root>{other}<ComputePathToPose%s/>{other}</root>"
    assert repoint((tree % "").encode(), "grid_planner") == ((tree % POINTED).encode(), [])


@pytest.mark.parametrize(("encoding", "word"), [("Shift_JIS", "経路表"), ("ISO-8859-1", "Büro")])
def test_other_encodings_are_kept(tmp_path, encoding, word):
    tree = f"""<?xml version="1.0" encoding="{encoding}"?>
<root><!-- {word} --><ComputePathToPose name="{word}"%s/></root>"""
    done = command(tmp_path, (tree % "").encode(encoding))
    assert done.stdout == (tree % POINTED).encode(encoding)


@pytest.mark.parametrize(
    "tree",
    [
        f'<ComputePathToPose planner_id="%s"{POINTED}/>',
        f"""<root><PlannerSelector selected_planner="{{chosen}}" default_planner="%s"/>
        <ComputePathToPose planner_id="{{chosen}}"{POINTED}/></root>""",
    ],
    ids=["planner_id", "default_planner"],
)
def test_a_planner_name_that_would_fail_is_replaced(tmp_path, tree):
    done = command(tmp_path, (tree % "SmacHybrid").encode())
    assert done.stdout.decode() == tree % "GridBased"
    assert b'"SmacHybrid" is now "GridBased"' in done.stderr
    for known in ("", "GridBased", "Theta_Star"):
        assert repoint((tree % known).encode(), "grid_planner") == ((tree % known).encode(), [])


def test_what_cannot_be_checked_is_warned_of():
    tree = (
        f'<root><include path="dock.xml"/><ComputePathToPose planner_id="{{p}}"{POINTED}/></root>'
    )
    result, (blackboard, included) = repoint(tree.encode(), "grid_planner")
    assert result == tree.encode()
    assert 'planner_id="{p}" is set as the tree runs' in blackboard
    assert "dock.xml is included" in included


@pytest.mark.parametrize(
    ("tree", "cause"),
    [
        (b"<root/>", "has no ComputePathToPose"),
        (b'<root><include path="a.xml"/></root>', "has no Compute.*a.xml is included"),
        (b"<root>\r\n<ComputePathToPose goal={goal}/></root>", "line 2: a tag or comment"),
        (b"<root><ComputePathToPose/>\n\n<!-- <a/> </root>", "line 3: a tag or comment"),
        (b"<root>\n<ComputePathToPose>\n</root>", "line 3: expected </ComputePathToPose>"),
        (b"<root>\n<ComputePathToPose/>", "line 1: <root> is never closed"),
        ("<ComputePathToPose/>".encode("utf-16"), "save it as UTF-8"),
    ],
)
def test_bad_trees(tree, cause):
    with pytest.raises(InputError, match=cause):
        repoint(tree, "grid_planner")
