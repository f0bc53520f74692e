package ui

import "testing"

const devAndProd = `- {name: rows, tool: text_input, columns: [{name: id}], rows: [[1], [2]]}
- {name: save, tool: stream_in, input: rows, connection: local, mode: overwrite, table: sales_$$env}
parameters: [{name: env, value: dev}]
sets: [{name: prod, values: {env: prod}}]`

const planCaption = "2 rows. This is a plan: nothing has been written."

func (s *windowHarness) listSalesTables() string {
	return s.query("SELECT table_name FROM information_schema.tables WHERE table_name LIKE 'sales%' ORDER BY 1")
}

func TestRunUsesTheValuesOfThePlan(t *testing.T) {
	s := newWindowHarness(t)
	s.opening(devAndProd)
	s.click("button Run with other values", "Run with…", "The flow's own values", "prod", "Plan")
	s.waitForText(planCaption)
	s.click("Run")
	s.waitForText("2 rows. This is sales_prod now.")
	s.waitForText("prod") // in the toolbar

	s.click("button Run with other values", "Run with…", "Delete the set", "dev")
	s.write("qa")
	s.click("Plan")
	s.waitForText(planCaption)
	s.click("button Run with other values")
	s.waitForText("env=qa")
	s.shoot("values-custom")
	s.press("Escape")
	s.click("Run")
	s.waitForText("2 rows. This is sales_qa now.")
	s.expect("the tables", "sales_prod\nsales_qa", s.listSalesTables())
}

func TestAPlanIsClearedWhenOtherValuesAreSelected(t *testing.T) {
	s := newWindowHarness(t)
	s.opening(devAndProd)
	s.click("Plan")
	s.waitForText(planCaption)
	s.click("button Run with other values", "prod")
	s.waitForTextAbsent(planCaption)
	s.waitForTextAbsent("2 written")
}

func TestAPlanIsMarkedWhenTheFlowIsReloaded(t *testing.T) {
	s := newWindowHarness(t)
	s.opening(devAndProd)
	s.click("Plan")
	s.waitForText(planCaption)
	s.saveElsewhere()
	s.waitForText("The flow has been edited since*")
}
