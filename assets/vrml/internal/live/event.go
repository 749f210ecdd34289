package live

import (
	"paranode/assets/vrml/internal/graph"
	"paranode/assets/vrml/internal/paint"
)

// event is on its way along the routes from a field.
type event struct {
	from  graph.Port
	value graph.Value
}

// events is the state of the routes.
type events struct {
	onward  map[graph.Port][]graph.Port
	watched map[graph.Port]bool
	// fired has the last cascade in which each field sent an event. Sending at most
	// one in each is what ends a loop of routes.
	fired   map[graph.Port]int
	cascade int
	pending []event
	// deadline is the work at which this burst of events is cut short.
	deadline int64
}

// set begins a cascade.
func (r *Run) set(port graph.Port, v graph.Value) {
	r.burst()
	r.cascade++
	r.receive(port, v)
	r.flow()
}

func (r *Run) burst() { r.deadline = r.work + burstWork }

// spent reports whether the burst has to end, and warns if so.
func (r *Run) spent() bool {
	if r.work > r.deadline {
		r.warnings().Add("events were dropped: there are more than one tick can pass on")
	}
	return r.work > r.deadline
}

func number(v float64) graph.Value { return graph.Value{Numbers: []float64{v}} }

func truth(b bool) graph.Value {
	if b {
		return number(1)
	}
	return number(0)
}

// emit starts a cascade from a sensor.
func (r *Run) emit(n *graph.Node, field string, v graph.Value) {
	r.cascade++
	r.send(n.Port(field), v)
	r.flow()
}

// send gives a field a value, and queues it for the field's routes.
func (r *Run) send(from graph.Port, v graph.Value) {
	r.work += eventWork + int64(len(from.Node.Settings))
	r.valueBytes += weighValue(v) - weighValue(from.Node.Value(from.Field.Name))
	from.Node.Set(from.Field, v)
	watched := r.watched[from]
	if !watched && len(r.onward[from]) == 0 || r.fired[from] == r.cascade {
		return
	}
	r.fired[from], r.pending = r.cascade, append(r.pending, event{from, v})
	if watched && len(r.news.Notices) < maxNotices {
		r.news.Notices = append(r.news.Notices, Notice{Port{from}, plainValue(v)})
	}
}

func weighValue(v graph.Value) int64 {
	bytes := 8 * len(v.Numbers)
	for _, text := range v.Strings {
		bytes += 16 + len(text)
	}
	return int64(bytes)
}

// flow runs a cascade to its end.
func (r *Run) flow() {
	for i := 0; i < len(r.pending); i++ {
		for _, to := range r.onward[r.pending[i].from] {
			if r.spent() {
				break
			}
			r.receive(to, r.pending[i].value)
		}
	}
	clear(r.pending)
	r.pending = r.pending[:0]
}

func (r *Run) receive(to graph.Port, v graph.Value) {
	n, field := to.Node, to.Field.Name
	if r.work += int64(len(v.Strings) + 1); n.Is("TimeSensor") && !r.timers[n].accepts(field, v, r.now) {
		return
	}
	r.send(to, v)
	n.Version++
	switch role := n.Type.Role; {
	case field == "set_bind" && role != graph.Holder:
		r.bind(n, n.Bool(field))
	case field == "set_fraction" && role == graph.Interpolator:
		if value := interpolate(n, n.Number(field)); value != nil {
			r.work += int64(len(value))
			r.send(n.Port("value_changed"), graph.Value{Numbers: value})
		}
	case role == graph.Logic:
		r.reason(n, field)
	case n.Is("TimeSensor"):
		r.wake(n)
	case role == graph.Backdrop:
		r.news.SkyChanged = true
	case role == graph.Light, role == graph.Viewpoint, n.Is("ProximitySensor"):
		r.unplaced = true
	case role == graph.Group, role == graph.Transform, role == graph.Shape:
		framed := role == graph.Transform || field == "visible"
		if r.unplaced = true; framed && r.loosen(n) || field == "collide" {
			r.unplanned = true
		}
	case role == graph.ShapePart:
		r.restyle(n, field)
	}
}

// loosen reports whether the plan took a node to be still, which it now is not.
func (r *Run) loosen(n *graph.Node) bool {
	was := r.moving[n.ID]
	r.moving[n.ID] = true
	return !was
}

func (r *Run) restyle(n *graph.Node, field string) {
	switch field {
	case "url":
		r.warnings().Add("changing the url of an ImageTexture is not supported")
	case "image":
		r.work += pixelWork * int64(len(n.Numbers(field)))
		r.pictures[n.ID], _ = paint.FromPixels(n.Numbers(field))
	}
	if r.loosen(n) {
		r.unplanned = true
	}
	pieces := r.plan.wearers[n]
	for _, p := range pieces {
		p.worn = true
	}
	r.work += int64(len(pieces))
	r.enqueue(pieces)
}

// reason is what X3D's event utilities do.
func (r *Run) reason(n *graph.Node, field string) {
	if field != "set_boolean" && field != "set_triggerTime" {
		return
	}
	switch on := n.Bool("set_boolean"); {
	case n.Is("BooleanFilter"):
		r.send(n.Port(map[bool]string{true: "inputTrue", false: "inputFalse"}[on]), truth(on))
		r.send(n.Port("inputNegate"), truth(!on))
	case n.Is("BooleanToggle") && on:
		r.send(n.Port("toggle"), truth(!n.Bool("toggle")))
	case n.Is("BooleanTrigger"):
		r.send(n.Port("triggerTrue"), truth(true))
	case n.Is("IntegerTrigger") && on:
		r.send(n.Port("triggerValue"), n.Value("integerKey"))
	case n.Is("TimeTrigger"):
		r.send(n.Port("triggerTime"), number(r.now))
	}
}
