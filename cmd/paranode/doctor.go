package main

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"paranode/node"
)

func (a *app) doctorCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "doctor",
		Short: "Say whether this node can be reached, and what to do if not",
		Long: `Says how friends can reach this node: directly, by a mapped port, by a relay, on the
LAN only, or not at all. It tries UDP and IPv6, compares the clock with its peers',
and gives advice for each problem. The status is 0 whatever it finds.

Only a node outside can test this one, so give --bootstrap if it knows none.`,
		Example: "  paranode doctor\n  paranode doctor --bootstrap /ip4/192.0.2.7/tcp/4001/p2p/12D3Koo…",
		Args:    takes(),
		RunE: a.does(func(ctx context.Context, _ []string) error {
			a.examining = true
			return a.withNode(ctx, justForThis, func(c node.Client, own *node.Node) error {
				a.out.Hint("Examining the node, which takes a few seconds.")
				found, err := c.Doctor(ctx, a.bootstrap)
				if err != nil {
					return err
				}
				a.out.Report(found, describeDiagnosis(found))
				if own != nil {
					a.out.Hint("\nNo node is running in this home, so one was started just for this.")
				}
				return nil
			})
		}),
	}
}

var natWords = map[string]string{
	"none":      "none",
	"cone":      "keeps one port for all peers, so holes can be punched",
	"symmetric": "gives each peer another port, so holes cannot be punched",
	"unknown":   "unknown: telling may take two peers outside",
}

func describeDiagnosis(d node.Diagnosis) string {
	clock := "not compared: no peer was there to ask"
	if d.Clocks > 0 {
		clock = fmt.Sprintf("%+.0f s from its peers'", d.ClockAhead)
	}
	lines := []string{d.Summary, ""}
	row := func(label string, values ...string) {
		lines = append(lines, fmt.Sprintf("%-11s%s", label, cmp.Or(strings.Join(values, "\n"+strings.Repeat(" ", 11)), "none")))
	}
	r := d.Reach
	row("Listening", r.Listening...)
	var outside []string
	seen := map[string]bool{}
	for _, source := range []struct {
		addrs []string
		note  string
	}{{r.Confirmed, "confirmed"}, {r.Mapped, "mapped by the router"}, {r.Announced, "announced"}, {r.Observed, "seen by a peer"}} {
		for _, addr := range slices.Sorted(slices.Values(source.addrs)) {
			if !seen[addr] {
				outside, seen[addr] = append(outside, addr+" ("+source.note+")"), true
			}
		}
	}
	row("Outside", outside...)
	row("NAT", natWords[r.NAT])
	row("UDP", d.UDP)
	row("IPv6", d.IPv6)
	row("Peers", fmt.Sprintf("%d, of them %d on the LAN; connections: %d direct, %d relayed", d.Peers, d.Neighbours, r.Direct, r.Relayed))
	row("Relays", r.Relays...)
	if r.Relaying && r.Reservations > 0 {
		row("Relaying", fmt.Sprintf("nodes: %d, connections: %d", r.Reservations, r.Circuits))
	}
	row("Clock", clock)
	for _, problem := range d.Problems {
		lines = append(lines, "", "Problem: "+problem.What, "  "+problem.Advice)
	}
	if len(d.Problems) == 0 {
		lines = append(lines, "", "No problems were found.")
	}
	return strings.Join(lines, "\n")
}
