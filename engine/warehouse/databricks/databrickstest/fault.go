package databrickstest

import (
	"math"
	"strings"
)

// FaultKind is a way to go wrong.
type FaultKind uint8

// The faults.
const (
	CutBefore        FaultKind = iota // the connection drops, and the statement never runs
	CutAfter                          // the statement runs to its end, then the connection drops
	TooManyRequests                   // 429, and the statement never runs
	Unavailable                       // 503, and the statement never runs
	UnavailableAfter                  // the statement runs to its end, then a proxy answers 503
	FailedPage                        // a result page after the first fails
	CutPage                           // Spark serves a result page after the first, and the connection drops
	Denied                            // the statement, or the Volume path, lacks a permission
	Conflict                          // the statement loses against a concurrent write
	UnknownSetting                    // the statement is rejected as a SQL warehouse rejects a Spark setting
	Slow                              // Spark sleeps for a minute in the statement's place, while the driver polls
	Polled                            // the statement runs, and the driver has to poll for its end
	LostSession                       // the session has expired when the statement arrives
	Starting                          // opening a session gets a 503
	ExpiredToken                      // any request is rejected for its token
)

// Always is the Times of a fault that lasts.
const Always = math.MaxInt

// Fault is one thing that the gateway does wrong.
type Fault struct {
	Kind FaultKind
	// Match is text that the statement or the Volume path must hold. Empty matches all.
	Match string
	// Times is how often it strikes. Zero means once.
	Times int
}

// Inject adds faults.
func (g *Gateway) Inject(faults ...Fault) {
	g.lock.Lock()
	defer g.lock.Unlock()
	for _, fault := range faults {
		fault.Times = max(fault.Times, 1)
		g.faults = append(g.faults, fault)
	}
}

// ClearFaults removes the faults that have yet to strike.
func (g *Gateway) ClearFaults() {
	g.lock.Lock()
	defer g.lock.Unlock()
	g.faults = nil
}

func (g *Gateway) consumeFault(kind FaultKind, subject string) bool {
	g.lock.Lock()
	defer g.lock.Unlock()
	for i, fault := range g.faults {
		if fault.Kind == kind && fault.Times > 0 && strings.Contains(subject, fault.Match) {
			g.faults[i].Times--
			return true
		}
	}
	return false
}
