package storage

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"testing"
	"time"

	"go.uber.org/goleak"
)

// The contenders are this binary, started again.
const (
	contenderVariable = "MESCLA_TEST_CONTENDER"
	shortLease        = 2 * time.Second
)

func TestMain(m *testing.M) {
	if os.Getenv(contenderVariable) == "" {
		goleak.VerifyTestMain(m)
	}
	if err := contend(); err != nil {
		fmt.Println(err)
	}
}

// contend edits flow 1 when it is told to, says whether it could, and then renews its lease until it is killed.
func contend() error {
	w, err := Open("", func(string) {})
	if err != nil {
		return err
	}
	w.leaseTime = shortLease
	_, entry, err := w.Load(1)
	if err != nil {
		return err
	}
	fmt.Println("ready")
	_, _ = io.ReadAll(os.Stdin)
	if _, err := w.SaveLeased(entry, reading("f", w.User)); isLocked(err) {
		return errors.New("locked")
	} else if err != nil {
		return err
	}
	for fmt.Println("won"); err == nil; time.Sleep(shortLease / 10) {
		_, err = w.Watch(1)
	}
	return err
}

func isLocked(err error) bool {
	_, is := errors.AsType[*LockedError](err)
	return is
}

type contender struct {
	*exec.Cmd
	user  string
	start io.Closer
	lines *bufio.Scanner
}

func (c contender) says() string {
	c.lines.Scan()
	return c.lines.Text()
}

func newContender(t *testing.T, dir, user string) contender {
	command := exec.Command(os.Args[0])
	command.Env = append(os.Environ(), contenderVariable+"=1", "MESCLA_HOME="+dir, "MESCLA_USER="+user)
	in, err := command.StdinPipe()
	out, other := command.StdoutPipe()
	must(t, errors.Join(err, other, command.Start()))
	t.Cleanup(func() {
		_ = command.Process.Kill()
		_ = command.Wait()
	})
	c := contender{command, user, in, bufio.NewScanner(out)}
	if line := c.says(); line != "ready" {
		t.Fatal(line)
	}
	return c
}

func TestProcessesContendForALockAndACrashFreesIt(t *testing.T) {
	dir := t.TempDir()
	w := as(t, "watcher", dir)
	added(t, w, reading("f", "a"), Refuse)
	var contenders, winners []contender
	for i := range 4 {
		contenders = append(contenders, newContender(t, dir, fmt.Sprint("user", i)))
	}
	for _, c := range contenders {
		must(t, c.start.Close())
	}
	for _, c := range contenders {
		if line := c.says(); line == "won" {
			winners = append(winners, c)
		} else if line != "locked" {
			t.Errorf("%s: %s", c.user, line)
		}
	}
	if len(winners) != 1 || listing(t, w) != "f="+winners[0].user {
		t.Fatalf("%d won, and the flow is %s", len(winners), listing(t, w))
	}
	if time.Sleep(shortLease * 5 / 4); !isLocked(failure(w.Lock(1))) {
		t.Fatal("the lease of a live process ran out")
	}
	must(t, winners[0].Process.Kill())
	time.Sleep(shortLease * 11 / 10)
	must(t, failure(w.Lock(1)))
}

func TestALockStopsEveryChangeButARescue(t *testing.T) {
	dir := t.TempDir()
	holder, other := as(t, "holder", dir), as(t, "other", dir)
	f := reading("f", "a")
	entry := added(t, holder, f, Refuse)
	must(t, errors.Join(failure(holder.AddVersion(entry.ID, f, "")), failure(holder.Lock(entry.ID))))
	for name, err := range map[string]error{
		"Save": failure(other.Save(entry, f)), "SaveLeased": failure(other.SaveLeased(entry, f)), "AddVersion": failure(other.AddVersion(entry.ID, f, "")),
		"Import": failure(other.Import(f, "")), "SetDefault": failure(other.SetDefault(entry.ID, 2)), "DeleteVersion": failure(other.DeleteVersion(entry.ID, 2)),
		"Rename": failure(other.Rename(entry.ID, "g")), "Trash": other.Trash(entry.ID), "Link": failure(other.Link(entry.ID, "")),
		"RestoreRun": failure(other.RestoreRun(entry.ID, 1)), "TakeOutsideChange": failure(other.TakeOutsideChange(entry.ID, f, true)),
		"Lock": failure(other.Lock(entry.ID)), "Unlock": failure(other.Unlock(entry.ID)),
	} {
		if !isLocked(err) {
			t.Errorf("%s gave %v", name, err)
		}
	}
	must(t, failure(other.TakeOver(entry.ID, false)))
	if !isLocked(failure(holder.Save(entry, reading("f", "late")))) {
		t.Error("the former holder saved")
	}
	rescued, err := holder.SaveAsRecoveryVersion(entry, reading("f", "late"))
	if err != nil || rescued.Version().Number != 3 || rescued.Version().Author != "holder" || rescued.Lock.User != "other" || listing(t, other) != "f=a" {
		t.Errorf("got %+v, %v", rescued, err)
	}
}

func TestEachWindowHasItsOwnLease(t *testing.T) {
	dir := t.TempDir()
	one, two, other := as(t, "user", dir), as(t, "user", dir), as(t, "other", dir)
	entry, err := one.SaveLeased(added(t, one, reading("f", "a"), Refuse), reading("f", "b"))
	must(t, errors.Join(err, failure(two.SaveLeased(entry, reading("f", "c"))), one.Release(entry.ID)))
	if !isLocked(failure(other.Lock(entry.ID))) {
		t.Error("one window ended the other's lease")
	}
	must(t, errors.Join(two.Release(entry.ID), failure(other.Lock(entry.ID))))
}
