//go:build unix

package main

import (
	"bytes"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"
)

func (d desk) wantFailure(command *exec.Cmd, part string) {
	d.t.Helper()
	if out, _ := command.CombinedOutput(); command.ProcessState.ExitCode() != failed || !strings.Contains(strings.ToLower(string(out)), part) {
		d.t.Errorf("%v ended in %v, and said: %s", command.Args, command.ProcessState, out)
	}
}

// cramped is a command in which no file can grow past 2 MiB, which fails a write as a full disk does.
func (d desk) cramped(args ...string) *exec.Cmd {
	command := d.command()
	command.Path, command.Args = "/bin/sh", append([]string{"sh", "-c", `trap '' XFSZ; ulimit -f 4096; exec mescla "$@"`, "sh"}, args...)
	return command
}

// With no room in the file, commits go to its log until that is due to be moved there, or is full too.
func TestOnAFullDiskARunSaysWhetherItWrote(t *testing.T) {
	d := newDesk(t)
	d.query("CREATE TABLE goods AS SELECT range AS id, md5(range::VARCHAR) AS n FROM range(120000)")
	d.flow("f", "name: rows, tool: connect, connection: local, query: 'SELECT range AS id, md5(range || ''/'' || $$n) AS n FROM range($$n)'", merged)
	for _, n := range []string{"18000", "1500", "1501", "1502", "60000"} {
		out, err := d.cramped("run", "f.yaml", "-p", "n="+n).CombinedOutput()
		written := d.query("SELECT count(*) FROM goods WHERE n = md5(id || '/" + n + "')")
		if wrote := n != "60000"; (err == nil) != wrote || (written == n) != wrote || strings.Contains(string(out), "invalidated") {
			t.Errorf("a merge of %s rows wrote %s, ended in %v, and said: %s", n, written, err, out)
		}
	}
}

func TestAFullDiskLosesNothing(t *testing.T) {
	d := newDesk(t)
	d.query("CREATE TABLE goods AS SELECT 1 AS id, 'old' AS n")
	d.write("out.csv", "old")
	rows := "name: rows, tool: connect, connection: local, query: 'SELECT range AS id, md5(range::VARCHAR) AS n FROM range(400000)'"
	d.flow("merge", rows, merged)
	d.flow("file", rows, "name: back, tool: stream_out, input: rows", "name: out, tool: output, input: back, path: out.csv")
	for _, flow := range []string{"merge.yaml", "file.yaml"} {
		d.wantFailure(d.cramped("run", flow), "file too large")
	}
	if content, _ := os.ReadFile(d.path("out.csv")); string(content) != "old" || d.query("SELECT count(*), max(n) FROM goods") != "1,old" {
		t.Error("a target has changed")
	}
	d.checkStore()
	d.checkNoLeftovers()
	d.mescla("run", "merge.yaml")
}

func TestAReadOnlyWorkspaceIsNamed(t *testing.T) {
	d := newDesk(t)
	d.query("CREATE TABLE goods AS SELECT 1 AS id, 0 AS n")
	d.flow("f", stamped, merged)
	command := d.command("run", "f.yaml")
	if os.Getuid() == 0 { // whom no permission stops
		program, err := os.ReadFile(command.Path)
		command.Path, command.SysProcAttr = d.path("mescla"), &syscall.SysProcAttr{Credential: &syscall.Credential{Uid: 65534, Gid: 65534}}
		d.must(errors.Join(err, os.WriteFile(command.Path, program, 0o755), os.Chmod(d.dir, 0o755), os.Chmod(filepath.Dir(d.dir), 0o755)))
	}
	for _, path := range []string{d.path("home"), d.path("home", "scratch"), d.path("home", "local.duckdb")} {
		d.must(os.Chmod(path, 0o555))
		defer func() { d.must(os.Chmod(path, 0o755)) }()
	}
	d.wantFailure(command, "cannot be used")
}

// TestCtrlCStopsAStepThatWouldNeverEnd logs how long that took. It fails only if the step goes on.
func TestCtrlCStopsAStepThatWouldNeverEnd(t *testing.T) {
	d := newDesk(t)
	d.query("CREATE TABLE goods AS SELECT 1 AS id, 0 AS n")
	endless := "name: rows, tool: connect, connection: local, query: 'SELECT max(hash(range)) % 2 AS id, 1 AS n FROM range(10000000000000)'"
	d.flow("merge", endless, merged)
	d.flow("file", endless, "name: back, tool: stream_out, input: rows", "name: out, tool: output, input: back, path: out.csv")
	d.must(syscall.Mkfifo(d.path("pipe.yaml"), 0o600))
	for _, args := range [][]string{
		{"run", "merge.yaml"}, {"run", "file.yaml"}, {"plan", "merge.yaml"}, {"preview", "merge.yaml", "rows"},
		// These wait for a pipe that nobody reads or writes.
		{"query", "local", "SELECT * FROM range(1000000)"}, {"check", "pipe.yaml"},
		{"connections", "add", "far", "databricks://example.com/sql/1.0/warehouses/1?auth=token", "--ask-secret"},
	} {
		command, problems := d.command(args...), new(bytes.Buffer)
		command.Stderr = problems
		_, inErr := command.StdinPipe()
		_, outErr := command.StdoutPipe()
		d.must(errors.Join(inErr, outErr, command.Start()))
		for started := []string(nil); len(started) == 0; time.Sleep(10 * time.Millisecond) { // it heeds Ctrl-C by then
			started, _ = filepath.Glob(d.path("home", "scratch", "*.lock"))
		}
		time.Sleep(700 * time.Millisecond)
		d.must(command.Process.Signal(os.Interrupt))
		began, timer := time.Now(), time.AfterFunc(time.Minute, func() { _ = command.Process.Kill() })
		_ = command.Wait()
		if timer.Stop(); command.ProcessState.ExitCode() != failed || !strings.Contains(problems.String(), "cancelled") {
			t.Errorf("%v ended in %v, and said: %s", args, command.ProcessState, problems)
		}
		t.Logf("%v stopped after %s", args, time.Since(began))
		d.checkNoLeftovers()
	}
	if got := d.query("SELECT max(n) FROM goods"); got != "0" {
		t.Errorf("the table holds %s", got)
	}
}
