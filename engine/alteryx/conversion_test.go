package alteryx_test

import (
	"archive/zip"
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"mescla/engine"
	"mescla/engine/alteryx"
	"mescla/engine/flow"
	"mescla/engine/parameter"
	"mescla/engine/schema"
)

func TestInDBToolsRunInTheDatabase(t *testing.T) {
	b := newBench(t)
	for _, statement := range []string{"CREATE TABLE orders AS FROM (VALUES (1, 'a\\'), (2, 'b'), (3, 'b')) v(id, shop)", "CREATE TABLE totals (shop STRING, total DOUBLE)"} {
		b.must(b.Query(t.Context(), engine.Local, statement, &schema.Rows{}))
	}
	d := tables("shop|rate;b|10").
		add("LockInStreamIn", "<Connection>local</Connection><CreateMode>TempTable</CreateMode>", "1").
		add("LockInInput", `<Connection>local</Connection><Query>select "id", "shop" from "orders"</Query>`).
		add("LockInFilter", `<Mode>Custom</Mode><Expression>"shop" &lt;&gt; 'a\'</Expression>`, "3").
		add("LockInJoin", "<JoinMode>INNER</JoinMode><JoinFields>"+strings.ReplaceAll(onG, `"g"`, `"shop"`)+"</JoinFields>", "4.True>Left", "2>Right").
		add("LockInFormula", formulaOf("worth", "Int32", `"id" * "rate"`), "5").
		add("LockInSummarize", summing("GroupBy R_shop", "Sum worth"), "6").
		add("LockInSelect", selecting(`GroupBy,rename="shop"`, `Sum,rename="total" type="Double"`, "*Unknown"), "7").
		add("LockInOutput", "<Table>totals</Table><CreateMode>Append</CreateMode>", "8").
		add("LockInStreamOut", "", "9")
	f := b.convert(d).Flow
	_, err := b.Engine.Run(t.Context(), f, func(engine.Progress) {})
	b.must(err)
	var rows schema.Rows
	b.must(b.Query(t.Context(), engine.Local, "FROM totals", &rows))
	b.expect("the table", "shop|total;b|50.0", formatRows(rows))

	for settings, want := range map[[2]string]string{
		{"LockInOutput", "<Table>totals</Table><CreateMode>Overwrite</CreateMode>"}:                       "marked: CreateMode",
		{"LockInOutput", "<Table>t</Table><CreateMode>Append</CreateMode><PreSQL>DELETE FROM t</PreSQL>"}: "marked: PreSQL",
		{"LockInFormula", formulaOf("half", "Double", `"id" / 2`)}:                                        "marked: differs between databases",
	} {
		d := tables().add("LockInInput", `<Connection>local</Connection><Query>"orders"</Query>`).add(settings[0], settings[1], "1")
		b.expect(settings[1], want, b.shown(b.convert(d).Flow, 2, ""))
	}
}

func TestAMarkedNodeStopsOnlyWhatNeedsIt(t *testing.T) {
	b := newBench(t)
	c := b.convert(on(sales, "Tile", "<Method>EqualSum</Method>").
		add("DbFileOutput", `<File FileFormat="0">out.csv</File>`, "2").add("CountRecords.yxmc", "", "1"))
	b.expect("beside it", "Count;5", b.shown(c.Flow, 4, ""))
	_, err := b.Engine.Run(t.Context(), c.Flow, func(engine.Progress) {})
	_, absent := os.Stat(filepath.Join(b.dir, "out.csv"))
	if first := c.Findings[0]; err == nil || absent == nil || first.Node != "placeholder_2" || !first.Marked || !bytes.Contains(flow.Encode(c.Flow), []byte("Method: EqualSum")) {
		t.Errorf("got %v, %v and %v", err, absent, c.Findings)
	}
}

func TestFieldsThatCameFromRowsAreChecked(t *testing.T) {
	b := newBench(t)
	b.file("in.csv", "g,h,n\na,x,1\n")
	f := b.convert(tables().add("DbFileInput", `<File FileFormat="0">in.csv</File>`).add("CrossTab", crossing+`<Methods><Method method="First"/></Methods>`, "1").
		add("DynamicRename", `<RenameMode>FirstRow</RenameMode><Fields><Field name="*Unknown"/></Fields>`, "1>Targets")).Flow
	b.expect("as it was", "g|x;a|1", b.shown(f, 2, ""))
	b.file("in.csv", "g,h,n\na,new,1\n")
	b.expect("a new header", "error: new is not listed", b.shown(f, 2, ""))
	b.expect("new names", "error: no longer holds", b.shown(f, 3, ""))
}

func constantOf(name, value string, numeric bool) string {
	return fmt.Sprintf(`<Constant><Namespace>User</Namespace><Name>%s</Name><Value>%s</Value><IsNumeric value="%t"/></Constant>`, name, value, numeric)
}

func TestConstantsBecomeParameters(t *testing.T) {
	b := newBench(t)
	b.file("north.csv", "s\nx\n")
	b.file("south.csv", "s\ny\n")
	d := tables().add("DbFileInput", `<File FileFormat="0">%User.Sales area%.csv</File>`).add("Formula", formulaOf("r", "V_String", `[s] + [User.Sales area] + ToString([User.Rate] * 2)`), "1")
	d.properties = "<Constants>" + constantOf("Sales area", "north", false) + constantOf("Rate", "1.5", true) + "</Constants>"
	f := b.convert(d).Flow
	b.expect("their own values", "s|r;x|xnorth3", b.shown(f, 2, ""))
	f.Given = parameter.Given{"Sales_area": "south", "Rate": "2"}
	b.expect("others", "s|r;y|ysouth4", b.shown(f, 2, ""))
}

func TestNoPasswordIsCarriedOver(t *testing.T) {
	d := tables().
		add("DbFileInput", `<Passwords>hunter2</Passwords><File FileFormat="23">odbc:DSN=x;UID=me;PWD={a;hunter2}|||t</File>`).
		add("DbFileInput", `<File FileFormat="17">oci:me/hunter2@host|||t</File>`).
		add("LockInInput", `<Connection>odbc:Pwd=hunter2</Connection><Query>t</Query>`).
		add("LockInInput", `<Connection>c</Connection><Query>select * from openrowset('x', 'password=hunter2')</Query>`).
		add("Download", `<URL>https://me:hunter2@example.com</URL><Password>hunter2</Password><Login password="hunter2"/><Item name="Authorization" value="hunter2"/>`).
		add("Mine.yxmc", `<Value name="API key">hunter2</Value>`).add("TextBox", "<Text>password: hunter2</Text>")
	d.properties = "<Constants>" + constantOf("dbPassword", "hunter2", false) + constantOf("dsn", "x;pwd=hunter2", false) + "</Constants>"
	c := newBench(t).convert(d)
	if all := fmt.Sprint(string(flow.Encode(c.Flow)), c.Findings); strings.Contains(all, "hunter2") || !strings.Contains(all, "UID=me") {
		t.Error(all)
	}
}

func container(id int, title string, disabled bool, nodes string) string {
	return fmt.Sprintf(`<Node ToolID="%d"><GuiSettings Plugin="AlteryxGuiToolkit.ToolContainer.ToolContainer"/><Properties><Configuration><Caption>%s</Caption>`+
		`<Disabled value="%t"/></Configuration></Properties><ChildNodes>%s</ChildNodes></Node>`, id, title, disabled, nodes)
}

func TestContainersCommentsAndLayoutAreKept(t *testing.T) {
	b, d := newBench(t), tables("a;1")
	d.nodes = container(90, "Old", true, container(91, "Inner", false, d.nodes))
	d.table("a;2").add("Union", "<Mode>ByName</Mode>", "1", "2").add("Sort", "", "1").add("TextBox", "<Text>Read me</Text>").
		add("MultiRowFormula", multiRow("r Int32", "Empty", "[Row-1:r] + [a]", ""), "3").add("Sort", "", "6").add("BrowseV2", "<TempFile>%temp%</TempFile>", "7")
	f := b.convert(d).Flow
	b.expect("containers", "[{Old / Inner [text_input_1] false true} {Reads from disabled tools [select_4] false true}]", fmt.Sprint(f.Containers))
	b.expect("the comment", "Read me", f.Comments[0].Text)
	b.expect("rows", "a|r;2|2", b.shown(f, 7, ""))
	report, err := b.Check(t.Context(), f)
	b.must(err)
	b.must(report.Err())
	for i, node := range f.Nodes {
		if slices.ContainsFunc(f.Nodes[:i], func(other *flow.Node) bool { return max(node.At.X-other.At.X, other.At.X-node.At.X) < 180 }) || node.At.Y != f.Nodes[0].At.Y {
			t.Errorf("%s at %v is out of the row, or on another node", node.Name, node.At)
		}
	}
}

func zipped(entries ...string) string {
	var out bytes.Buffer
	archive := zip.NewWriter(&out)
	for pair := range slices.Chunk(entries, 2) {
		entry, _ := archive.Create(pair[0])
		_, _ = entry.Write([]byte(pair[1]))
	}
	_ = archive.Close()
	return out.String()
}

func TestAPackageIsUnpackedIntoANewDir(t *testing.T) {
	b := newBench(t)
	workflow := tables().add("DbFileInput", `<File FileFormat="0">data\in.csv</File>`).String()
	path := b.file("job.yxzp", zipped(`w\job.yxmd`, workflow, `w\data\in.csv`, "s\nx\n", "run.bat", "echo"))
	for _, dir := range []string{"job_files", "job_files_2"} {
		c, err := alteryx.Convert(t.Context(), b.Engine, path, b.dir)
		b.must(err)
		b.expect("rows", "s;x", b.shown(c.Flow, 1, ""))
		written, _ := filepath.Glob(filepath.Join(b.dir, dir, "*"))
		b.expect("what is written", filepath.Join(b.dir, dir, "w"), strings.Join(written, " "))
	}
}

func TestACancelledConversionLeavesNoDir(t *testing.T) {
	b := newBench(t)
	path := b.file("job.yxzp", zipped("job.yxmd", tables().String(), "in.csv", "s\nx\n"))
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	_, err := alteryx.Convert(ctx, b.Engine, path, b.dir)
	if _, absent := os.Stat(filepath.Join(b.dir, "job_files")); !errors.Is(err, context.Canceled) || absent == nil {
		t.Errorf("got %v and %v", err, absent)
	}
}

func TestUnfitFilesAreRefused(t *testing.T) {
	sound := on(sales, "Sort", "").String()
	for _, c := range []struct{ name, content, want string }{
		{"cut.yxmd", sound[:len(sound)/2], "damaged"}, {"empty.yxmd", "", "no Alteryx workflow"}, {"binary.yxmd", "\x00\xff<", "damaged"},
		{"deep.yxmd", strings.Repeat("<a>", 100_000), "inside one another"}, {"large.yxmd", strings.Repeat(" ", 33<<20), "32 MiB"},
		{"entity.yxmd", `<!DOCTYPE a [<!ENTITY e SYSTEM "other.txt">]><AlteryxDocument><Nodes>&e;</Nodes></AlteryxDocument>`, "damaged"},
		{"cycle.yxmd", tables().add("Sort", "", "2").add("Sort", "", "1").String(), "cycle"}, {"loose.yxmd", tables().add("Sort", "", "9").String(), "no tool"},
		{"twice.yxmd", strings.Replace(sound, `<Node ToolID="2"`, `<Node ToolID="1"`, 1), "used twice"},
		{"text.yxzp", sound, "no package"}, {"none.yxzp", zipped("a.csv", "a"), "no workflow"},
		{"up.yxzp", zipped("a.yxmd", sound, "../up.csv", "a"), "outside"}, {"back.yxzp", zipped("a.yxmd", sound, `x\..\..\up.csv`, "a"), "outside"},
		{"drive.yxzp", zipped("a.yxmd", sound, `C:\up.csv`, "a"), "outside"},
	} {
		b := newBench(t)
		_, err := alteryx.Convert(t.Context(), b.Engine, b.file(c.name, c.content), b.dir)
		b.expect(c.name, "error: "+c.want, fmt.Sprint("error: ", err))
		if left, _ := os.ReadDir(b.dir); len(left) != 1 {
			t.Errorf("%s left %v", c.name, left)
		}
	}
}
