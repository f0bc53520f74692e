package ui

import "testing"

func (s *windowHarness) importing(name, content string) {
	s.file(name, content)
	s.opening("- {name: a, tool: input}")
	s.click("Flows", "Import…", name, "Open")
}

const smallWorkflow = `<AlteryxDocument><Nodes>
<Node ToolID="1"><GuiSettings Plugin="LockInGui.LockInInput.LockInInput"><Position x="50" y="50"/></GuiSettings>
 <Properties><Configuration><Connection>Sales DW</Connection><Query>select name from goods</Query></Configuration></Properties></Node>
<Node ToolID="2"><GuiSettings Plugin="LockInGui.LockInStreamOut.LockInStreamOut"><Position x="130" y="50"/></GuiSettings></Node>
<Node ToolID="3"><GuiSettings Plugin="AlteryxBasePluginsGui.Tile.Tile"><Position x="210" y="50"/></GuiSettings>
 <Properties><Configuration><Method>EqualRecords</Method><EqualRecords><NumTiles value="4"/></EqualRecords></Configuration></Properties></Node>
</Nodes><Connections>
<Connection><Origin ToolID="1" Connection="Output"/><Destination ToolID="2" Connection="Input"/></Connection>
<Connection><Origin ToolID="2" Connection="Output"/><Destination ToolID="3" Connection="Input"/></Connection>
</Connections></AlteryxDocument>`

func TestAWorkflowIsImportedWithItsReport(t *testing.T) {
	s := newWindowHarness(t)
	s.query("CREATE TABLE goods AS SELECT 'bolt' AS name")
	s.importing("stock.yxmd", smallWorkflow)
	s.waitForText("In place of the connection Sales DW")
	s.click("Keep its name", "local", "Import")
	s.waitForText("Converted 2 of 3 tools*")
	s.waitForText("Tile: This tool is not converted.")
	s.shoot("conversion-report")
	s.click("placeholder_3")
	s.waitForText("selected placeholder_3")
	s.waitForText("marked placeholder_3")
	s.waitForText("Its original settings")
	s.shoot("conversion-marked")
	s.click("box stream_out_2")
	s.waitForText("bolt")
}

func TestADamagedWorkflowIsRefused(t *testing.T) {
	s := newWindowHarness(t)
	s.importing("stock.yxmd", smallWorkflow[:200])
	s.waitForText("The workflow cannot be imported")
}

func TestWorkflowsAndFlowFilesCanBeDropped(t *testing.T) {
	s := newDropScreen(t)
	s.file("stock.yxmd", smallWorkflow)
	s.file("sent.flow.yaml", "{mescla: 1, name: sent, nodes: [{name: typed, tool: text_input}]}")
	s.opening("- {name: a, tool: input}")
	s.dropOn(s.onCanvas(160, 90), "sent.flow.yaml")
	s.waitForText("box typed")
	s.waitForText("example") // its tab stays
	s.dropOn(s.onCanvas(160, 90), "stock.yxmd")
	s.click("Keep its name", "local", "Import", "Close")
	s.waitForText("marked connect_1") // there is no table goods
	s.click("marked placeholder_3")
	s.waitForText("It only stands for*")
}
