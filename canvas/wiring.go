package canvas

// wiring drags the loose end of a wire whose other end is fixed at a socket.
type wiring struct {
	inert
	pressed       socket
	fixed         socket
	lifted        *Link // the wire that was pulled off its input, if any
	connectErrors map[socket]error

	target  *socket // the port that the loose end is at, if any
	refusal error   // why target does not accept it
}

// startWiring begins a new wire or, at an input that has some, lifts the
// selected one or else the last.
func startWiring(b *board, pressed socket) gesture {
	g := &wiring{pressed: pressed, fixed: pressed}
	if pressed.side == outputSide {
		return g
	}
	for _, w := range b.Wires {
		if w.To == pressed.PortRef && (g.lifted == nil || !b.selected[item{wire: *g.lifted}]) {
			g.lifted, g.fixed = new(w.Link()), socket{w.From, outputSide}
		}
	}
	return g
}

func (g *wiring) resume(b *board) bool {
	g.connectErrors = map[socket]error{}
	return b.has(g.fixed) && (g.lifted == nil || b.links[*g.lifted])
}

func (g *wiring) link(loose socket) Link {
	if g.fixed.side == outputSide {
		return Link{g.fixed.PortRef, loose.PortRef}
	}
	return Link{loose.PortRef, g.fixed.PortRef}
}

// home reports whether s is the input that the wire was lifted from.
func (g *wiring) home(s socket) bool { return g.lifted != nil && s == g.pressed }

func (g *wiring) checkConnection(b *board, s socket) error {
	err, asked := g.connectErrors[s]
	if !asked && !g.home(s) && b.events.CanConnect != nil {
		link := g.link(s)
		err = b.events.CanConnect(link.From, link.To)
		g.connectErrors[s] = err
	}
	return err
}

func (g *wiring) faces(s socket) bool { return s.side != g.fixed.side && s.Box != g.fixed.Box }

func (g *wiring) drag(b *board) {
	g.target, g.refusal = nil, nil
	if !b.frame().contains(Point(b.pointer)) {
		return
	}
	p := b.pointerInScene()
	if s, ok := b.socketNear(p, snapReach/b.view.Zoom, g.faces); ok {
		g.target = &s
	} else if box := b.boxAt(p); box != nil && box.ID != g.fixed.Box {
		g.target = g.bestSocket(b, box)
	}
	if g.target != nil {
		g.refusal = g.checkConnection(b, *g.target)
	}
}

// bestSocket picks a port for a wire over a box's body: the first that accepts
// it and is free, else the first that accepts it, else the first.
func (g *wiring) bestSocket(b *board, box *Box) (best *socket) {
	facing, bestRank := outputSide-g.fixed.side, 0
	for i := range box.ports(facing) {
		s, rank := box.socket(facing, i), 1
		switch {
		case g.home(s):
			return &s
		case g.checkConnection(b, s) != nil:
		case b.wired[s]:
			rank = 2
		default:
			rank = 3
		}
		if rank > bestRank {
			best, bestRank = &s, rank
		}
	}
	return best
}

// curve is the wire as it is drawn: snapped to a port that accepts it.
func (g *wiring) curve(b *board) curve {
	loose := b.pointerInScene()
	if g.target != nil && g.refusal == nil {
		loose = b.point(*g.target)
	}
	if g.fixed.side == outputSide {
		return wireCurve(b.point(g.fixed), loose)
	}
	return wireCurve(loose, b.point(g.fixed))
}

func (g *wiring) click(b *board) {
	b.choose(items{{box: g.pressed.Box}: true})
	if g.pressed.side == outputSide {
		emit(b.events.OnPortSelect, g.pressed.PortRef)
	}
}

func (g *wiring) drop(b *board) {
	switch {
	case g.target == nil:
		g.dropLoose(b)
	case g.refusal != nil:
		emit(b.events.OnRefused, g.refusal)
	case b.links[g.link(*g.target)]: // that wire is there already
	case g.lifted != nil:
		emitPair(b.events.OnReplug, *g.lifted, g.target.PortRef)
	default:
		link := g.link(*g.target)
		emitPair(b.events.OnConnect, link.From, link.To)
	}
}

// dropLoose acts in empty space only: over a box or outside the widget, the drag is given up.
func (g *wiring) dropLoose(b *board) {
	p := b.pointerInScene()
	switch {
	case b.boxAt(p) != nil || !b.frame().contains(Point(b.pointer)):
	case g.lifted != nil:
		emit(b.events.OnDisconnect, *g.lifted)
	case g.fixed.side == outputSide && p.distance(b.point(g.fixed))*b.view.Zoom > snapReach:
		emitPair(b.events.OnWireToEmpty, g.fixed.PortRef, p)
	}
}

// draggedWire returns the wiring gesture once it has left its port, or nil.
func (b *board) draggedWire() *wiring {
	if g, ok := b.gesture.(*wiring); ok && b.dragged {
		return g
	}
	return nil
}
