mescla: 1
name: prices
time_zone: America/Sao_Paulo
parameters:
  - {name: env, value: dev, description: Which tables to write}
  - {name: since, type: expression, value: 'date_sub(current_date(), 7)'}
sets:
  - name: live
    values: {env: prod}
nodes:
  - name: changes
    tool: text_input
    at: [40, 40]
    columns:
      - {name: id, type: int}
      - {name: price, type: 'decimal(10,2)'}
      - {name: seen, type: date}
    rows:
      - ["1", "1.50", "2026-12-31"]
      - ["2", "0.30", "2026-12-30"]
      - ["2", "0.20", "2026-12-29"]
      - ["3", null, "2020-01-01"]
  - name: staged
    tool: stream_in
    at: [260, 40]
    input: changes
    connection: local
  - name: recent
    tool: filter
    at: [480, 40]
    input: staged
    condition: seen >= $$since
  - name: taxed
    tool: formula
    at: [700, 40]
    input: recent
    formulas:
      - {column: price, expression: price * 2}
  - name: save
    tool: write
    at: [920, 40]
    input: taxed
    mode: merge
    table: prices_$$env
    merge:
      keys:
        - {source: id, target: id}
      unmatched: insert
      keep_last_by: seen
      max_updated: 50%
  - name: totals
    tool: summarize
    at: [1140, 40]
    input: save
    aggregates:
      - {column: price, function: sum, as: total}
  - name: back
    tool: stream_out
    at: [1360, 40]
    input: totals
  - name: report
    tool: output
    at: [1580, 40]
    input: back
    path: report.csv
  - name: old
    tool: input
    at: [40, 140]
    path: old.xlsx
containers:
  - title: No longer used
    nodes: [old]
    disabled: true
comments:
  - text: The latest price wins.
    at: [40, 400]
tests:
  - name: the latest price wins
    parameters: {env: test}
    now: "2027-01-01T12:00:00Z"
    given:
      prices_test:
        columns:
          - {name: id, type: int}
          - {name: price, type: 'decimal(10,2)'}
          - {name: seen, type: date}
        rows:
          - ["2", "9.00", null]
          - ["7", "1.00", null]
    expect:
      report:
        columns:
          - {name: total}
        rows:
          - ["4.60"]
