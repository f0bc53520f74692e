//go:build linux

package bench

import (
	"fmt"
	"os"
	"os/exec"
	"regexp"
	"strconv"
	"testing"
	"time"
)

var highWater = regexp.MustCompile(`VmHWM:\s*(\d+)`)

// peakKiB runs a command and watches its memory. The figure that wait4 gives would include this process's own.
func peakKiB(b *testing.B, command *exec.Cmd) (peak int64) {
	command.Stderr = os.Stderr
	must(b, command.Start())
	ended := make(chan error)
	go func() { ended <- command.Wait() }()
	for {
		select {
		case err := <-ended:
			must(b, err)
			return peak
		case <-time.After(10 * time.Millisecond):
			status, _ := os.ReadFile(fmt.Sprintf("/proc/%d/status", command.Process.Pid))
			if found := highWater.FindSubmatch(status); found != nil {
				peak, _ = strconv.ParseInt(string(found[1]), 10, 64)
			}
		}
	}
}
