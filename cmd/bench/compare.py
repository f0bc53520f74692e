"""Times the mescla on PATH beside its peers, in one run, and fails if an answer differs or a target is missed.

The peers are DuckDB and Polars by themselves and, with --rivals, the products that are built on them: Duckle and Flowfile.
Each step is a whole process. A series ends with a query, so that work which was put off is counted.
"""

import argparse
import csv
import json
import os
import pathlib
import shutil
import statistics
import subprocess
import sys
import tempfile
import time

import duckdb

Command = list[str]
Series = list[Command]
Answer = list[tuple[str, ...]]

TARGETS = {"large merges": 2.0, "small merges": 4.0, "edit and rerun": 2.0, "first run": 0.8}
TOTALS = "SELECT count(*) AS n, sum(amount) AS total FROM orders"
STATES = ("new", "paid", "shipped", "returned", "lost")
MERGE = "MERGE INTO orders t USING s ON t.id = s.id WHEN MATCHED THEN UPDATE BY NAME WHEN NOT MATCHED THEN INSERT BY NAME"
REPLACE = "BEGIN; DELETE FROM orders WHERE id IN (SELECT id FROM s); INSERT INTO orders SELECT * FROM s; COMMIT"
PEER = "live/peer.duckdb"


def make_data(rows: int, seed: int, text_keys: bool) -> None:
    def write(name: str, count: int, key: str, salt: int, order: str = "") -> None:
        def draw(field: int, limit: int) -> str:
            return f"(hash(i, {seed}, {salt}, {field}) % {limit})::INT"

        key = f"'k' || md5(({key})::VARCHAR)[:15]" if text_keys else key
        duckdb.sql(f"""COPY (SELECT {key} AS id, {draw(1, 200000)} AS customer_id, ['EU','US','BR','TR','JP'][{draw(2, 5)} + 1] AS region,
            {list(STATES)}[{draw(3, 5)} + 1] AS status, ({draw(4, 100000)} / 100)::DECIMAL(10,2) AS amount,
            DATE '2024-01-01' + {draw(5, 1000)} AS ordered_on, 'n' || md5((i + {salt})::VARCHAR)[:19] AS note
            FROM range({count}) t(i) {order}) TO '{name}.csv'""")

    write("orders", rows, "i", 0)
    for kind, count, files in (("large", rows // 10, 3), ("small", 1000, 5)):
        for n in range(files):
            write(f"{kind}{n}", count, f"CASE WHEN i % 5 = 0 THEN {rows * (n + 1)} + i ELSE i * {rows // count} + {n} END", n + 1, "ORDER BY hash(i)")
    duckdb.sql("COPY (SELECT i AS customer_id, 'segment ' || i % 50 AS segment FROM range(200000) t(i)) TO 'customers.csv'")


def duck(sql: str, database: str = ":memory:") -> Command:
    return [sys.executable, "-c", f"import duckdb\nfor r in duckdb.connect({database!r}).execute({sql!r}).fetchall(): print(*r, sep=',')"]


def read(name: str) -> str:
    return f"read_csv('{name}.csv', types={{'amount': 'DECIMAL(10,2)'}})"


def mescla(name: str, *nodes: str) -> Command:
    pathlib.Path(f"{name}.flow.yaml").write_text("mescla: 1\nnodes:\n" + "".join(f"- {{{node}}}\n" for node in nodes))
    return ["mescla", "run", f"{name}.flow.yaml"]


def loads(name: str, write: str) -> Command:
    return mescla(
        name,
        f"name: file, tool: input, path: {name}.csv, columns: [{{name: amount, type: 'decimal(10,2)'}}]",
        "name: staged, tool: stream_in, input: file, connection: local",
        f"name: save, tool: write, input: staged, table: orders, {write}",
    )


def duckle(rivals: str, name: str, nodes: dict[str, tuple[str, dict[str, object]]], edges: list[tuple[str, str, str]]) -> Command:
    kinds = {"src": "source", "xf": "transform", "snk": "sink"}
    pathlib.Path(f"{name}.duckle.json").write_text(json.dumps({
        "name": name,
        "nodes": [
            {"id": node, "type": kinds[part.split(".")[0]], "position": {"x": 0, "y": 0}, "data": {"label": node, "componentId": part, "properties": settings}}
            for node, (part, settings) in nodes.items()
        ],
        "edges": [
            {"id": source + target, "source": source, "target": target, "sourceHandle": "main", "targetHandle": port, "data": {"connectionType": port}}
            for source, target, port in edges
        ],
    }))
    return [f"{rivals}/bin/duckle", "--pipeline", f"{name}.duckle.json", "--workspace", "live"]


def merges(kind: str, files: int, rivals: str | None) -> dict[str, Series]:
    names = [f"{kind}{n}" for n in range(files)]
    merge = "mode: merge, merge: {keys: [{source: id, target: id}], unmatched: insert}"
    work = {"Mescla": [loads(n, merge) for n in names] + [["mescla", "query", "local", TOTALS, "--format", "csv"]]}
    for label, sql in (("DuckDB MERGE", MERGE), ("DuckDB DELETE+INSERT", REPLACE)):
        work[label] = [duck(f"CREATE TEMP TABLE s AS FROM {read(n)}; {sql}", PEER) for n in names] + [duck(TOTALS, PEER)]
    if rivals:  # Flowfile has no merge into a table of this kind
        sink: dict[str, object] = {"database": "live/duckle.duckdb", "tableName": "orders", "mode": "upsert", "conflictColumns": ["id"]}
        work["Duckle"] = [
            duckle(rivals, n, {"file": ("src.csv", {"path": f"{n}.csv"}), "save": ("snk.duckdb", sink)}, [("file", "save", "main")]) for n in names
        ] + [duck(TOTALS, "live/duckle.duckdb")]
    return work


def reports(states: tuple[str, ...], rivals: str | None) -> dict[str, Series]:
    def ours(state: str) -> Command:
        return mescla(
            state,
            "name: orders, tool: input, path: orders.csv",
            "name: customers, tool: input, path: customers.csv",
            f"name: kept, tool: filter, input: orders, condition: status <> '{state}'",
            "name: named, tool: join, left: kept, right: customers, keys: [{left: customer_id, right: customer_id}]",
            "name: totals, tool: summarize, input: named, group_by: [segment, region], aggregates: [{column: amount, function: sum, as: total}]",
            "name: save, tool: output, input: totals, path: live/report.csv",
        )

    def frames(python: str, module: str, state: str, ending: str) -> Command:
        return [python, "-c", f"import {module} as p\np.scan_csv('orders.csv').filter(p.col('status') != '{state}').join(p.scan_csv('customers.csv'), on='customer_id')"
                f".group_by('segment', 'region').agg(p.col('amount').sum().alias('total')).{ending}('live/report.csv')"]

    def plain(state: str) -> Command:
        return duck(f"COPY (SELECT segment, region, sum(amount) AS total FROM {read('orders')} JOIN 'customers.csv' USING (customer_id) "
                    f"WHERE status <> '{state}' GROUP BY ALL) TO 'live/report.csv'")

    def pipeline(folder: str, state: str) -> Command:
        return duckle(folder, state, {
            "orders": ("src.csv", {"path": "orders.csv"}),
            "customers": ("src.csv", {"path": "customers.csv"}),
            "kept": ("xf.filter", {"predicate": f"status <> '{state}'"}),
            "named": ("xf.join", {"leftKey": "customer_id", "rightKey": "customer_id", "joinType": "inner"}),
            "totals": ("xf.groupby", {"groupKeys": ["segment", "region"], "aggregations": [{"column": "amount", "func": "sum", "output": "total"}]}),
            "save": ("snk.csv", {"path": "live/report.csv"}),
        }, [("orders", "kept", "main"), ("kept", "named", "main"), ("customers", "named", "lookup"), ("named", "totals", "main"), ("totals", "save", "main")])

    work = {
        "Mescla": [ours(state) for state in states],
        "Polars": [frames(sys.executable, "polars", state, "sink_csv") for state in states],
        "DuckDB": [plain(state) for state in states],
    }
    if rivals:
        work["Duckle"] = [pipeline(rivals, state) for state in states]
        work["Flowfile"] = [frames(f"{rivals}/bin/python", "flowfile_frame", state, "collect().write_csv") for state in states]
    return {who: [*commands, ["cat", "live/report.csv"]] for who, commands in work.items()}


def run(command: Command) -> str:
    variables = {"MESCLA_HOME": os.path.abspath("live/home"), "FLOWFILE_STORAGE_DIR": os.path.abspath("flowfile"), "FLOWFILE_TELEMETRY": "0"}
    done = subprocess.run(command, capture_output=True, text=True, env=os.environ | variables, check=False)
    if done.returncode:
        sys.exit(f"{command} failed: {done.stdout}{done.stderr}")
    return done.stdout


def timed(commands: Series) -> tuple[float, Answer]:
    shutil.rmtree("live")
    shutil.copytree("loaded", "live")
    os.sync()
    start = time.perf_counter()
    last = [run(command) for command in commands][-1]
    return time.perf_counter() - start, sorted((*r[:-1], f"{float(r[-1]):.2f}") for r in csv.reader(last.splitlines()) if r[-1] != "total")


def load(rivals: str | None) -> None:
    os.mkdir("live")
    shutil.copy("orders.csv", "initial.csv")  # so that no cache has seen orders.csv
    run(loads("initial", "mode: create"))
    run(["mescla", "cache", "clear"])
    run(duck(f"CREATE TABLE orders AS FROM {read('orders')}", PEER))
    if rivals:  # in the file format of Duckle's own DuckDB
        run([f"{rivals}/bin/duckdb", "live/duckle.duckdb", f"CREATE TABLE orders AS FROM {read('orders')}"])
    shutil.copytree("live", "loaded")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, default=10_000_000)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--text-keys", action="store_true")
    parser.add_argument("--rivals", type=os.path.abspath, help="a virtual environment with the packages of rivals.txt")
    options = parser.parse_args()
    ratios: dict[str, float] = {}
    with tempfile.TemporaryDirectory() as scratch:
        os.chdir(scratch)
        make_data(options.rows, options.seed, options.text_keys)
        load(options.rivals)
        for name, work in {
            "large merges": merges("large", 3, options.rivals),
            "small merges": merges("small", 5, options.rivals),
            "edit and rerun": reports(STATES, options.rivals),
            "first run": reports(STATES[:1], options.rivals),
        }.items():
            rounds = [{who: timed(commands) for who, commands in work.items()} for _ in range(options.rounds)]
            if differing := {who for results in rounds for who, (_, answer) in results.items() if answer != rounds[0]["Mescla"][1]}:
                sys.exit(f"{name}: the answers of {differing} differ from Mescla's")
            seconds = {who: statistics.median(results[who][0] for results in rounds) for who in work}
            ratios[name] = min(took for who, took in seconds.items() if who != "Mescla") / seconds["Mescla"]
            print(f"{name}: " + ", ".join(f"{who} {took:.2f} s" for who, took in seconds.items()), flush=True)
    print("; ".join(f"{name} {ratio:.1f}x (target {TARGETS[name]})" for name, ratio in ratios.items()))
    sys.exit(any(ratio < TARGETS[name] for name, ratio in ratios.items()))


if __name__ == "__main__":
    main()
