//go:build linux

package ui

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"regexp"
	"runtime/pprof"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/app"
	"fyne.io/fyne/v2/driver/desktop"

	"mescla/engine"
	"mescla/engine/flow"
	"mescla/engine/tool"
	"mescla/storage"
)

// TestCanvasSpeed starts this binary as a designer that measures itself.
const (
	launchVariable = "MESCLA_TEST_LAUNCH" // the time of that start
	firstVariable  = "MESCLA_TEST_FIRST"
	emptyVariable  = "MESCLA_TEST_EMPTY" // asks for a bare Fyne window instead
)

func init() {
	launched, err := strconv.ParseInt(os.Getenv(launchVariable), 10, 64)
	if err != nil {
		return
	} else if os.Getenv(emptyVariable) != "" {
		window := app.New().NewWindow("")
		go func() {
			measureRest("an empty Fyne window")
			os.Exit(0)
		}()
		window.ShowAndRun()
	}
	if err := run(context.Background(), "", func(d *Designer) { go measure(d, time.Unix(0, launched)) }); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
	os.Exit(0)
}

func TestCanvasSpeed(t *testing.T) {
	if os.Getenv("MESCLA_BENCH") == "" {
		t.Skip("set MESCLA_BENCH=1 to measure, or to edits or drags for that part alone")
	}
	for _, c := range []struct {
		name  string
		chain int
	}{{"sample", 0}, {"20 chains of 25", 25}, {"one chain of 500", 500}} {
		t.Run(c.name, func(t *testing.T) {
			s := newWindowHarness(t)
			if c.chain == 0 {
				_, err := s.workspace.InstallSample(t.Context())
				s.must(err)
			} else {
				_, err := s.workspace.Add(chains(s, c.chain), storage.Refuse)
				s.must(err)
			}
			environment := s.benchEnvironment()
			// The first start only fills the graphics driver's cache of shaders, as it does once for a user.
			s.must(measuring(environment, firstVariable+"=1").Run())
			if c.chain == 0 { // at the same time, so that both meet the same load
				empty := measuring(environment, emptyVariable+"=1")
				s.must(empty.Start())
				defer func() { s.must(empty.Wait()) }()
				time.Sleep(time.Second) // for its start to end
			}
			s.must(measuring(environment).Run())
		})
	}
}

func (s *windowHarness) benchEnvironment() []string {
	return append(os.Environ(), s.display, "HOME="+s.home, "MESCLA_HOME="+s.workspace.Dir, "FYNE_SCALE=1", "WAYLAND_DISPLAY=",
		"XDG_CONFIG_HOME=", "XDG_CACHE_HOME="+s.t.TempDir(), "XDG_RUNTIME_DIR="+s.t.TempDir())
}

func measuring(environment []string, more ...string) *exec.Cmd {
	designer := exec.Command(os.Args[0])
	designer.Env = slices.Concat(environment, more, []string{fmt.Sprint(launchVariable, "=", time.Now().UnixNano())})
	designer.Stdout, designer.Stderr = os.Stdout, os.Stderr
	return designer
}

// chains are 500 nodes in rows of 25. Each chain reads a file, and then filters and computes by turns.
func chains(s *windowHarness, length int) *flow.Flow {
	s.file("numbers.csv", "n,m\n1,2\n3,4\n")
	var text strings.Builder
	text.WriteString("mescla: 1\nname: large\nnodes:\n")
	for i := range 500 {
		settings := []string{"formula, formulas: [{column: m, expression: m + 1}]", "filter, condition: n > 0"}[i%2] + fmt.Sprint(", input: n", i-1)
		if i%length == 0 {
			settings = "input, path: numbers.csv"
		}
		fmt.Fprintf(&text, "- {name: n%d, at: [%d, %d], tool: %s}\n", i, i%25*flow.ColumnWidth, i/25*flow.RowHeight, settings)
	}
	f, err := flow.Decode([]byte(text.String()))
	s.must(err)
	f.Dir = s.home
	return f
}

func processorTime() time.Duration {
	var usage syscall.Rusage
	_ = syscall.Getrusage(syscall.RUSAGE_SELF, &usage)
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}

func milliseconds(d time.Duration) float64 { return d.Seconds() * 1000 }

// frames calls step before each of some frames, and returns once they are painted.
func frames(count int, step func(frame int)) {
	done, frame := make(chan bool), 0
	var animation *fyne.Animation
	animation = fyne.NewAnimation(time.Hour, func(float32) {
		if frame++; frame <= count {
			step(frame)
		} else if frame == count+1 {
			animation.Stop()
			close(done)
		}
	})
	fyne.Do(animation.Start)
	<-done
}

func until(holds func() bool) {
	for done := false; !done; time.Sleep(time.Millisecond) {
		fyne.DoAndWait(func() { done = holds() })
	}
}

func measure(d *Designer, launched time.Time) {
	defer fyne.Do(fyne.CurrentApp().Quit)
	frames(1, func(int) {})
	start := "later"
	if os.Getenv(firstVariable) != "" {
		start = "first"
	}
	fmt.Printf("%s start: a frame after %.0f ms, %.0f ms of CPU\n", start, milliseconds(time.Since(launched)), milliseconds(processorTime()))
	until(func() bool { return !d.previews.awaitsCheck })
	if start == "first" {
		frames(10, func(int) {})
		fmt.Printf("first start: peak resident memory %d MB\n", peakMemory())
		return
	}
	large := false
	if fyne.DoAndWait(func() { large = len(d.Flow().Nodes) == 500 }); !large {
		measureRest("the designer")
		measureDrag(d, "panning", 1, desktop.MouseButtonTertiary, false)
		return
	}
	if file, err := os.Create(os.Getenv("MESCLA_BENCH_PROFILE")); err == nil && pprof.StartCPUProfile(file) == nil {
		defer pprof.StopCPUProfile()
	}
	if os.Getenv("MESCLA_BENCH") != "drags" {
		measureChecks(d)
		measureEdits(d)
	}
	if os.Getenv("MESCLA_BENCH") != "edits" {
		measureDrags(d)
	}
}

func measureDrags(d *Designer) {
	fyne.DoAndWait(func() { d.choose(flow.Part{}) })
	for _, zoom := range []float32{1, 0.5, 0.1} {
		measureDrag(d, "panning", zoom, desktop.MouseButtonTertiary, false)
		measureDrag(d, "dragging one", zoom, desktop.MouseButtonPrimary, false)
		measureDrag(d, "dragging all", zoom, desktop.MouseButtonPrimary, true)
	}
}

func measureRest(what string) {
	const rest = 10 * time.Second
	time.Sleep(3 * time.Second) // for the wires' counts
	before := processorTime()
	time.Sleep(rest)
	fmt.Printf("%s, idle: %.2f%% of a core; peak resident memory %d MB\n", what, 100*(processorTime()-before).Seconds()/rest.Seconds(), peakMemory())
}

func peakMemory() int {
	status, _ := os.ReadFile("/proc/self/status")
	peak, _ := strconv.Atoi(string(regexp.MustCompile(`VmHWM:\s*(\d+)`).FindSubmatch(status)[1]))
	return peak * 1024 / 1e6
}

// measureChecks leaves out the window's share of an edit.
func measureChecks(d *Designer) {
	const count = 21
	var f *flow.Flow
	fyne.DoAndWait(func() { f = d.Flow(); d.stopPreview() })
	time.Sleep(time.Second)
	began, before := time.Now(), processorTime()
	for range count {
		if report, err := d.Engine().Check(context.Background(), f); err != nil || report.Err() != nil {
			panic("the large flow has a problem")
		}
	}
	fmt.Printf("the check alone: mean %.0f ms, %.0f ms of CPU\n", milliseconds(time.Since(began))/count, milliseconds(processorTime()-before)/count)
}

// measureEdits times from an edit of the second node, which is selected, until its check shows.
func measureEdits(d *Designer) {
	fyne.DoAndWait(func() { d.reveal("n1") })
	var waits, costs, wholes []time.Duration
	for i := range 21 {
		time.Sleep(350 * time.Millisecond)
		began, before := time.Now(), processorTime()
		var earlier *engine.Report
		fyne.DoAndWait(func() {
			earlier = d.report
			d.SetTool("n1", "condition", &tool.Filter{Condition: fmt.Sprint("n > -", i)})
		})
		until(func() bool { return d.report != earlier })
		waits, costs = append(waits, time.Since(began)), append(costs, processorTime()-before)
		until(func() bool { return !d.previews.awaitsCheck && !d.previews.loading })
		wholes = append(wholes, time.Since(began))
	}
	slices.Sort(waits)
	slices.Sort(costs)
	slices.Sort(wholes)
	fmt.Printf("edit checked: median %.0f ms, worst %.0f ms; median %.0f ms of CPU; with its rows: median %.0f ms\n",
		milliseconds(waits[10]), milliseconds(waits[20]), milliseconds(costs[10]), milliseconds(wholes[10]))
}

func measureDrag(d *Designer, what string, zoom float32, button desktop.MouseButton, all bool) {
	const count = 120
	var start fyne.Position
	fyne.DoAndWait(func() {
		view := d.canvas.View()
		view.Origin.X, view.Origin.Y, view.Zoom = -20, -20, zoom
		d.canvas.SetView(view)
		if d.choose(flow.Part{}); all {
			d.canvas.SelectAll()
		}
		start, _ = d.canvas.BoxPosition("n26")
		d.canvas.MouseDown(&desktop.MouseEvent{PointEvent: fyne.PointEvent{Position: start}, Button: button})
	})
	frames(30, func(int) {})
	began, before := time.Now(), processorTime()
	frames(count, func(frame int) {
		d.canvas.Dragged(&fyne.DragEvent{PointEvent: fyne.PointEvent{Position: start.SubtractXY(float32(4+frame), float32(frame)/2)}})
	})
	fmt.Printf("%s at %.0f%%: %.0f frames a second, %.1f ms of CPU a frame\n", what, zoom*100, count/time.Since(began).Seconds(), milliseconds(processorTime()-before)/count)
	fyne.DoAndWait(func() { d.canvas.TypedKey(&fyne.KeyEvent{Name: fyne.KeyEscape}) })
}
