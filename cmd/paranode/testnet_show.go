package main

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"paranode/cmd/paranode/internal/terminal"
	"paranode/testnet"
)

const (
	tableInterval = time.Second
	// linesInterval is for a file or a pipe, which keeps every table.
	linesInterval = 5 * time.Second
	rowFormat     = "%-8s %-8s %5v %7v %12s %12s %6v"
)

// watchTrial shows the nodes until ctx ends. Unless it is reporting, only a person sees them.
func (a *app) watchTrial(ctx context.Context, mesh *testnet.Mesh, reporting bool) {
	live := !a.out.JSON && a.out.Board(nil)
	defer a.out.Board(nil)
	tick := time.NewTicker(tableInterval)
	defer tick.Stop()
	for last, ticks := mesh.Report(), 1; ; ticks++ {
		select {
		case <-ctx.Done():
			return
		case <-tick.C:
		}
		if !live && (!reporting || ticks%int(linesInterval/tableInterval) != 0) {
			continue
		}
		now := mesh.Report()
		switch table := append([]string{headline(now)}, nodeTable(now, last)...); {
		case live:
			a.out.Board(table)
		case a.out.JSON:
			a.out.Result(map[string]testnet.Report{"progress": now})
		default:
			a.out.Say("%s", strings.Join(table, "\n"))
		}
		last = now
	}
}

func headline(r testnet.Report) string {
	return fmt.Sprintf("After %v: joins %d, uses %d, kills %d, takeovers %d, errors %d, failures %d",
		r.Elapsed.Round(time.Second), r.Joins.Count, r.Uses, r.Kills, r.Takeovers, occurrences(r.Errors), occurrences(r.Failures))
}

func occurrences(problems []testnet.Problem) (count int) {
	for _, p := range problems {
		count += p.Count
	}
	return count
}

// nodeTable has the traffic since an earlier report.
func nodeTable(now, earlier testnet.Report) []string {
	lines := []string{fmt.Sprintf(rowFormat, "NODE", "ROLE", "PEERS", "PLAYERS", "IN", "OUT", "FAULTS")}
	speed := func(bytes int64) string {
		return terminal.Bytes(int64(float64(bytes)/(now.Elapsed-earlier.Elapsed).Seconds())) + "/s"
	}
	for i, row := range now.Nodes {
		var was testnet.Row
		if i < len(earlier.Nodes) {
			was = earlier.Nodes[i]
		}
		lines = append(lines, fmt.Sprintf(rowFormat, row.Name, row.Role, row.Peers, row.Players, speed(row.BytesIn-was.BytesIn), speed(row.BytesOut-was.BytesOut), row.Faults))
	}
	return lines
}

func (a *app) reportTrial(r testnet.Report, bots, interrupted bool) error {
	lines := append([]string{headline(r), ""}, nodeTable(r, testnet.Report{})...)
	lines = append(lines, "", trafficLine(r.Nodes))
	if bots {
		lines = append(lines, timesLine("Joins", r.Joins), timesLine("Ask round trips", r.Asks), timesLine("Talk, one way", r.Talk))
	}
	lines = append(lines, problemLines("Script errors", r.Errors)...)
	lines = append(lines, problemLines("Other failures", r.Failures)...)
	a.out.Report(map[string]testnet.Report{"report": r}, strings.Join(lines, "\n"))
	switch {
	case len(r.Errors) > 0:
		return errors.New("the world's scripts have failed: the report says where")
	case bots && r.Joins.Count == 0 && (!interrupted || len(r.Failures) > 0):
		return errors.New("no bot has joined the world: see the report's failures, or allow longer with --for")
	}
	return nil
}

func trafficLine(rows []testnet.Row) string {
	total, busiest := int64(0), rows[0]
	for _, row := range rows {
		if total += row.BytesOut; row.BytesOut > busiest.BytesOut {
			busiest = row
		}
	}
	return fmt.Sprintf("%-16s %s sent in all, %s of it by %s", "Traffic:", terminal.Bytes(total), terminal.Bytes(busiest.BytesOut), busiest.Name)
}

func timesLine(title string, t testnet.Times) string {
	if t.Count == 0 {
		return fmt.Sprintf("%-16s none", title+":")
	}
	ms := func(d time.Duration) string { return fmt.Sprintf("%.1f ms", d.Seconds()*1000) }
	return fmt.Sprintf("%-16s %d, median %s, 99%% within %s, longest %s", title+":", t.Count, ms(t.Median), ms(t.P99), ms(t.Max))
}

// problemLines indents all of a script's words, so that they cannot pass for the report's.
func problemLines(title string, problems []testnet.Problem) []string {
	if len(problems) == 0 {
		return []string{fmt.Sprintf("%-16s none", title+":")}
	}
	lines := []string{title + ":"}
	for _, p := range problems {
		where := "on " + p.Node
		if p.Count > 1 {
			where = fmt.Sprintf("%d times, first %s", p.Count, where)
		}
		lines = append(lines, fmt.Sprintf("  %s (%s)", strings.ReplaceAll(p.Text, "\n", "\n    "), where))
	}
	return lines
}
