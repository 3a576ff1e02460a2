"""What `furlong read` says about the role of each column."""
import re

LOG = "test,threads,host,time,time_unit,note\na,1,x,1.5,ms,hm\na,2,x,0.9,ms,hm\n"
READER = {"csv": "output", "keys": "test", "ignore": "note"}


def roles(run):
    return {column["name"]: column["role"] for column in run["columns"]}


def test_each_column_has_a_role_and_a_reason(furlong):
    run = furlong.read(LOG, READER)
    assert roles(run) == {"test": "key", "threads": "fact", "host": "fact", "time": "metric",
                          "time_unit": "companion", "note": "dropped"}
    assert [column["name"] for column in run["columns"] if "keys repeat" in column["reason"]] == ["threads"]
    text = furlong("read", "sample.log", "--read", "reader.yaml").out
    for column in run["columns"]:
        assert re.search(" +".join(re.escape(column[part]) for part in ["name", "role", "reason"]), text)


def test_roles_follow_the_reader_that_uses_another(furlong):
    furlong.campaign("inner.yaml", read={"either": [{"regex": "(?P<absent>nothing)"}, READER]})
    run = furlong.read(LOG, {"use": "inner.yaml", "rename": {"host": "node"}, "keys": "node", "ignore": "test"})
    assert roles(run) == {"test": "dropped", "threads": "fact", "node": "key", "time": "metric",
                          "time_unit": "companion", "note": "dropped"}
    assert [sorted(m["keys"]) for m in run["measurements"]] == [["node", "threads"]] * 2


def test_roles_explain_a_table_without_a_metric(furlong):
    run = furlong.read("test,speed\na,fast\nb,slow\n", {"csv": "output", "keys": "test"}, status=1)
    assert {"name": "speed", "role": "fact", "reason": "most of its cells are text"} in run["columns"]
