package testnet

import (
	"slices"
	"time"

	"paranode/node"
)

// Report is what has happened in a mesh so far. Later versions may add fields.
type Report struct {
	Elapsed time.Duration `json:"elapsed_ns"`
	Nodes   []Row         `json:"nodes"`
	// Joins are from a bot's call of Play to its first frame. Asks are from an ask of
	// another group to its reply, for up to 16 a second in each group. Talk is from one
	// bot's words to another's hearing them.
	Joins Times `json:"joins"`
	Asks  Times `json:"asks"`
	Talk  Times `json:"talk"`
	// Uses counts the things and buttons that bots have clicked.
	Uses      int `json:"uses"`
	Kills     int `json:"kills"`
	Takeovers int `json:"takeovers"`
	// Errors are the scripts'. Failures are all else: a join, an asset, a group's start.
	Errors   []Problem `json:"errors"`
	Failures []Problem `json:"failures"`
}

// Row is one node. Its bytes and faults go on through restarts.
type Row struct {
	// Name is such as "node1" or "bot3", which is a bot's nickname too.
	Name string `json:"name"`
	// Role is the first that fits of "down", "host", "standby", "bot" and "peer".
	Role  string `json:"role"`
	Peers int    `json:"peers"`
	// Players are in the worlds that it hosts or plays, as far as it knows.
	Players int `json:"players"`
	// The bytes are those of packets on a simulated network, and of streams on loopback.
	BytesIn  int64 `json:"bytes_in"`
	BytesOut int64 `json:"bytes_out"`
	// Faults counts scripts' errors.
	Faults int64 `json:"faults"`
}

// Times sums up how long something took.
type Times struct {
	Count  int           `json:"count"`
	Median time.Duration `json:"median_ns"`
	P99    time.Duration `json:"p99_ns"`
	Max    time.Duration `json:"max_ns"`
}

// Problem has happened Count times, first on the node with that name.
type Problem struct {
	Text  string `json:"text"`
	Node  string `json:"node"`
	Count int    `json:"count"`
}

// Report can be asked for at any time before Close.
func (m *Mesh) Report() Report {
	var rows []Row
	for _, p := range m.everyone() {
		rows = append(rows, p.life.Load().row(p))
	}
	j := &m.journal
	j.mu.Lock()
	defer j.mu.Unlock()
	return Report{
		Elapsed: time.Since(m.began), Nodes: rows,
		Joins: j.joins.times(), Asks: j.asks.times(), Talk: j.talk.times(), Uses: j.uses, Kills: j.kills, Takeovers: j.takeovers,
		Errors: append([]Problem{}, j.errors...), Failures: append([]Problem{}, j.failures...),
	}
}

func (l *life) row(p *member) Row {
	totals := l.node.Totals()
	if l.socket != nil {
		traffic := l.socket.traffic()
		totals.BytesIn, totals.BytesOut = traffic.BytesIn, traffic.BytesOut
	}
	row := Row{
		Name: p.name, Role: "peer", Peers: totals.Peers, Players: totals.Players,
		BytesIn: l.before.BytesIn + totals.BytesIn, BytesOut: l.before.BytesOut + totals.BytesOut, Faults: l.before.Faults + l.faults.Load(),
	}
	switch {
	case l.down.Load():
		row.Role, row.Peers, row.Players = "down", 0, 0
	case totals.Groups > 0:
		row.Role = "host"
	case p.bot != nil:
		row.Role = "bot"
	case slices.ContainsFunc(l.node.Status().Namespaces, func(ns node.NamespaceStatus) bool { return len(ns.Standby) > 0 }):
		row.Role = "standby"
	}
	return row
}
