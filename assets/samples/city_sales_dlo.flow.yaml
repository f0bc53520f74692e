mescla: 1
name: city_sales_dlo
transform: dlo
nodes:
  - {name: orders, tool: object_input, at: [40, 100], object: sample_orders, preview_space: sample_europe}
  - {name: by_city, tool: summarize, at: [270, 100], input: orders, group_by: [city], aggregates: [{column: amount, function: sum, as: total}]}
  - {name: save, tool: object_output, at: [500, 100], input: by_city, object: sample_all_cities}
