package ui

import (
	"bufio"
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"mescla/engine"
	"mescla/engine/schema"
	"mescla/storage"
)

const waitTimeout = 30 * time.Second

// A windowHarness is an X server with a designer on it, and a home directory of its own.
type windowHarness struct {
	t         *testing.T
	home      string
	display   string
	workspace *storage.Workspace
	// scale is the screen's density. Places are in points all the same.
	scale int
	// locale is the system's, or empty for American English.
	locale string

	designer  *exec.Cmd
	window    string
	questions io.Writer
	answers   *json.Decoder
}

// newWindowHarness is 1280x720 points, at $FYNE_SCALE pixels each, or 1.
func newWindowHarness(t *testing.T) *windowHarness {
	t.Helper()
	scale, _ := strconv.Atoi(os.Getenv("FYNE_SCALE"))
	if testing.Short() {
		t.Skip("drives a real window")
	}
	s := &windowHarness{t: t, home: t.TempDir(), scale: max(1, scale)}
	server := exec.Command("Xvfb", "-displayfd", "1", "-screen", "0", fmt.Sprintf("%dx%dx24", 1280*s.scale, 720*s.scale), "-nolisten", "tcp", "-noreset")
	out, err := server.StdoutPipe()
	s.must(err)
	s.must(server.Start())
	t.Cleanup(func() {
		_ = server.Process.Signal(os.Interrupt)
		_ = server.Wait()
	})
	number, err := bufio.NewReader(out).ReadString('\n')
	s.must(err)
	s.display = "DISPLAY=:" + strings.TrimSpace(number)
	s.workspace, err = storage.Open(filepath.Join(s.home, ".mescla"), func(string) {})
	s.must(err)
	t.Cleanup(func() { s.must(s.workspace.Close()) })
	return s
}

func (s *windowHarness) must(err error) {
	s.t.Helper()
	if err != nil {
		s.t.Fatal(err)
	}
}

func (s *windowHarness) file(name, content string) {
	s.t.Helper()
	s.must(os.WriteFile(filepath.Join(s.home, name), []byte(content), 0o600))
}

// query runs SQL in the connection "local" from this process, and returns the rows as lines.
func (s *windowHarness) query(sql string) string {
	s.t.Helper()
	var rows schema.Rows
	s.must(s.workspace.Engine.Query(s.t.Context(), engine.Local, sql, &rows))
	var lines []string
	for _, row := range rows.Values {
		cells := make([]string, len(row))
		for i, value := range row {
			cells[i] = value.Text
		}
		lines = append(lines, strings.Join(cells, ","))
	}
	return strings.Join(lines, "\n")
}

// start opens the designer. Its theme is $FYNE_THEME, or light.
func (s *windowHarness) start() {
	s.t.Helper()
	designer := exec.Command(os.Args[0])
	designer.Env = slices.Concat([]string{"FYNE_THEME=light"}, os.Environ(), []string{
		s.display, probeVariable + "=1", "HOME=" + s.home, "MESCLA_HOME=" + s.workspace.Dir, "MESCLA_USER=analyst",
		fmt.Sprint("FYNE_SCALE=", s.scale), "LC_ALL=" + cmp.Or(s.locale, "en_US.UTF-8"), "LANGUAGE=", "WAYLAND_DISPLAY=", "XDG_CONFIG_HOME=", "XDG_CACHE_HOME=" + s.t.TempDir(), "XDG_RUNTIME_DIR=" + s.t.TempDir(), "MESA_SHADER_CACHE_DISABLE=true",
	})
	designer.Stderr = os.Stderr
	in, err := designer.StdinPipe()
	s.must(err)
	out, err := designer.StdoutPipe()
	s.must(err)
	s.must(designer.Start())
	s.t.Cleanup(func() {
		if s.t.Failed() {
			s.shoot("failure-" + s.t.Name())
		}
		_ = designer.Process.Kill()
		_ = designer.Wait()
	})
	s.designer, s.questions, s.answers = designer, in, json.NewDecoder(out)
	s.waitForText("menu *")
	s.window = s.xdotool("search", "--sync", "--onlyvisible", "--name", "Mescla")
	s.xdotool("windowmove", s.window, "0", "0", "windowfocus", "--sync", s.window)
}

func (s *windowHarness) quit() {
	s.t.Helper()
	s.marks()
	s.keys("ctrl+q")
	s.must(s.designer.Wait())
}

func (s *windowHarness) xdotool(args ...string) string {
	s.t.Helper()
	command := exec.Command("xdotool", args...)
	command.Env = append(os.Environ(), s.display)
	out, err := command.CombinedOutput()
	if err != nil {
		s.t.Fatalf("xdotool %v: %v: %s", args, err, out)
	}
	return strings.TrimSpace(string(out))
}

// marks also lets the designer catch up with the input so far.
func (s *windowHarness) marks() []mark {
	s.t.Helper()
	var marks []mark
	for range 2 {
		time.Sleep(25 * time.Millisecond)
		_, err := fmt.Fprintln(s.questions)
		s.must(err)
		marks = nil
		s.must(s.answers.Decode(&marks))
	}
	return marks
}

// A pattern is a whole text or, if it ends in *, a text's start. "icon *word*" is an icon whose name holds the word.
func matches(pattern string) func(mark) bool {
	prefix, open := strings.CutSuffix(pattern, "*")
	if word, isIcon := strings.CutPrefix(prefix, "icon *"); isIcon {
		return func(m mark) bool { return strings.HasPrefix(m.Text, "icon ") && strings.Contains(m.Text, word) }
	}
	return func(m mark) bool { return m.Text == pattern || open && strings.HasPrefix(m.Text, prefix) }
}

func (s *windowHarness) await(what string, holds func([]mark) bool) []mark {
	s.t.Helper()
	for began := time.Now(); ; {
		marks := s.marks()
		if holds(marks) {
			return marks
		}
		if time.Since(began) > waitTimeout {
			s.t.Fatalf("waited in vain for %s. The screen shows %v", what, marks)
		}
	}
}

// waitForText waits for a text, and returns the last position where it shows.
func (s *windowHarness) waitForText(pattern string) mark {
	s.t.Helper()
	marks := s.await(pattern, func(marks []mark) bool { return slices.ContainsFunc(marks, matches(pattern)) })
	slices.Reverse(marks)
	return marks[slices.IndexFunc(marks, matches(pattern))]
}

func (s *windowHarness) waitForTextAbsent(pattern string) {
	s.t.Helper()
	s.await("no "+pattern, func(marks []mark) bool { return !slices.ContainsFunc(marks, matches(pattern)) })
}

func (s *windowHarness) onCanvas(x, y float32) mark {
	corner := s.waitForText("canvas")
	return mark{X: corner.X + x, Y: corner.Y + y}
}

func (s *windowHarness) point(at mark) {
	s.xdotool("mousemove", fmt.Sprint(int(at.X)*s.scale), fmt.Sprint(int(at.Y)*s.scale))
	s.marks()
}

func (s *windowHarness) clickAt(at mark) {
	s.point(at)
	s.xdotool("click", "1")
	s.marks()
}

func (s *windowHarness) click(patterns ...string) {
	s.t.Helper()
	for _, pattern := range patterns {
		s.clickAt(s.waitForText(pattern))
	}
}

func (s *windowHarness) drag(from, to mark) {
	s.point(from)
	s.xdotool("mousedown", "1")
	for _, share := range []float32{0, 0.1, 0.5, 1} {
		s.point(mark{X: from.X + (to.X-from.X)*share, Y: from.Y + (to.Y-from.Y)*share})
	}
	s.xdotool("mouseup", "1")
	s.marks()
}

func (s *windowHarness) wire(from, to string) {
	s.t.Helper()
	s.drag(s.waitForText("out "+from), s.waitForText("in "+to))
}

func (s *windowHarness) keys(keys string) { s.xdotool("key", keys) }

// write replaces the text of the focused entry.
func (s *windowHarness) write(text string) {
	s.keys("ctrl+a")
	s.marks()
	s.xdotool("type", "--", text)
	s.marks()
}

// shoot saves a screenshot, if $MESCLA_SCREENSHOTS names a directory.
func (s *windowHarness) shoot(name string) {
	if dir := os.Getenv("MESCLA_SCREENSHOTS"); dir != "" {
		time.Sleep(600 * time.Millisecond) // for animations to end
		command := exec.Command("import", "-window", "root", filepath.Join(dir, name+".png"))
		command.Env = append(os.Environ(), s.display)
		s.must(command.Run())
	}
}

func (s *windowHarness) newFlow(name string) {
	s.t.Helper()
	s.click("Flows", "New flow…")
	s.waitForText("New flow")
	s.write(name)
	s.click("Create")
	s.waitForTextAbsent("box *")
}
