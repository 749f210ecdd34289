package main

import (
	"context"
	"errors"
	"fmt"
	"math"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"paranode/node"
	"paranode/testnet"
)

// minChurn leaves a machine time to start the nodes that it has killed.
const minChurn = 100 * time.Millisecond

// trial has the flags of testnet.
type trial struct {
	nodes, bots, seed      count
	world                  string
	latency, churn, length span
	loss                   share
	bandwidth              rate
	// entrances are those of --bootstrap. A config file's are for the home's node.
	entrances []string
}

func (t *trial) simulated() bool {
	return t.latency != 0 || t.loss != 0 || t.bandwidth != 0 || t.churn != 0
}

func (a *app) testnetCommand() *cobra.Command {
	t := &trial{nodes: count{value: 5, least: 1, most: testnet.MaxNodes}, bots: count{most: testnet.MaxNodes}, seed: count{value: 1, most: math.MaxInt64}}
	cmd := &cobra.Command{
		Use:   "testnet",
		Short: "Run a mesh on this machine, with bots and faults if you like",
		Long: `Runs real nodes with temporary homes in one process, on loopback.
When ready it prints {"bootstrap", "nodes"}; give that address to --bootstrap.

With --world it publishes the folder and prints its "link" too. Each bot is one
more node, whose player walks about and uses things. A table shows the nodes,
and a report follows at the end. The exit status is 1 if a script has failed.

With --latency, --loss, --bandwidth or --churn the network is simulated. Nothing
outside can join that, so "bootstrap" is null.`,
		Example: `  paranode testnet --nodes 10
  paranode testnet --world my-world --bots 8
  paranode testnet --world my-world --bots 8 --latency 100ms --loss 2% --churn 20s --for 2m`,
		Args: takes(),
		PreRunE: func(cmd *cobra.Command, _ []string) error {
			if cmd.Flags().Changed("bootstrap") {
				t.entrances = a.bootstrap
			}
			return t.check()
		},
		RunE: a.does(func(ctx context.Context, _ []string) error { return a.runTrial(ctx, t) }),
	}
	flags := cmd.Flags()
	flags.SortFlags = false
	flags.Var(&t.nodes, "nodes", "start `N` nodes")
	flags.StringVar(&t.world, "world", "", "publish the world in `DIR` on the first")
	flags.Var(&t.bots, "bots", "have `M` bots play it")
	flags.Var(&t.latency, "latency", "round trip of `TIME` between any two nodes, such as 100ms")
	flags.Var(&t.loss, "loss", "lose this `SHARE` of packets on each way, such as 2% or 0.02")
	flags.Var(&t.bandwidth, "bandwidth", "give each node a line of this `RATE` each way, such as 10Mbit")
	flags.Var(&t.churn, "churn", "kill a node about once in this `TIME`, and restart it 5s later")
	flags.Var(&t.seed, "seed", "`N` chooses what bots do, which packets are lost and who is killed")
	flags.Var(&t.length, "for", "stop this `TIME` after all have started (default at Ctrl-C)")
	return cmd
}

func (t *trial) check() error {
	const minBandwidth, maxLatency = 32_000 / 8, 2 * time.Second // beyond which nodes cannot join in time
	switch {
	case t.bots.value > 0 && t.world == "":
		return errors.New("bots need a world to play: give its folder with --world")
	case t.simulated() && t.entrances != nil:
		return errors.New("a simulated network cannot join another: leave out --bootstrap, or the faults")
	case time.Duration(t.latency) > maxLatency:
		return fmt.Errorf("a --latency of %v is over %v: give its unit, as in 100ms", &t.latency, maxLatency)
	case t.bandwidth != 0 && t.bandwidth < minBandwidth:
		return errors.New("nodes cannot join at that --bandwidth: give at least 32kbit")
	case t.churn != 0 && time.Duration(t.churn) < minChurn:
		return fmt.Errorf("--churn is the time between kills: give at least %v", minChurn)
	}
	return nil
}

// trialStart is the first result.
type trialStart struct {
	Bootstrap *string `json:"bootstrap"`
	Nodes     int64   `json:"nodes"`
	Bots      int64   `json:"bots,omitempty"`
	Link      string  `json:"link,omitempty"`
}

func (a *app) runTrial(ctx context.Context, t *trial) (err error) {
	log := newTrialLog(a.out.Logger())
	cfg := testnet.Config{Nodes: int(t.nodes.value), Node: a.passingConfig()}
	if cfg.Node.Log = log.logger(); t.simulated() {
		cfg.Link = &testnet.Link{RoundTrip: time.Duration(t.latency), Loss: float64(t.loss), Bandwidth: int(t.bandwidth), Seed: uint64(t.seed.value)}
	}
	mesh, err := testnet.New(ctx, cfg)
	if err != nil {
		return err
	}
	defer func() {
		log.mute()
		err = errors.Join(err, mesh.Close())
	}()
	if err := a.beginTrial(ctx, t, mesh); err != nil {
		return err
	}
	if t.length == 0 {
		a.out.Hint("Running until Ctrl-C.")
	} else {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, time.Duration(t.length))
		defer cancel()
	}
	reporting := t.world != "" || t.simulated() || t.length != 0
	a.watchTrial(ctx, mesh, reporting)
	if !reporting {
		return nil
	}
	log.mute()
	return a.reportTrial(mesh.Report(), t.bots.value > 0, errors.Is(ctx.Err(), context.Canceled))
}

func (a *app) beginTrial(ctx context.Context, t *trial, mesh *testnet.Mesh) (err error) {
	if err := mesh.Nodes()[0].Connect(ctx, t.entrances); err != nil {
		return err
	}
	var published node.Publication
	if t.world != "" {
		if published, err = mesh.Publish(ctx, t.world); err != nil {
			return err
		}
	}
	start := trialStart{Nodes: t.nodes.value, Bots: t.bots.value}
	if !t.simulated() {
		start.Bootstrap, start.Link = new(mesh.Bootstrap()), published.Link
	}
	a.out.Result(start)
	if err = mesh.AddBots(ctx, published.Link, int(t.bots.value), uint64(t.seed.value)); err == nil && t.churn != 0 {
		_, err = mesh.Churn(time.Duration(t.churn), uint64(t.seed.value)) // Close stops it
	}
	return err
}

// share is a flag for a part of a whole.
type share float64

func (s *share) Type() string   { return "share" }
func (s *share) String() string { return strconv.FormatFloat(float64(*s), 'g', -1, 64) }

func (s *share) Set(text string) error {
	number, percent := strings.CutSuffix(text, "%")
	n, err := strconv.ParseFloat(strings.TrimSpace(number), 64)
	if percent {
		n /= 100
	}
	if err != nil || !(n >= 0 && n < 1) {
		return errors.New("expected a share such as 2% or 0.02, under 100%")
	}
	*s = share(n)
	return nil
}
