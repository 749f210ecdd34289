package main

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/spf13/cobra"

	"paranode/node"
)

func (a *app) disCommand() *cobra.Command {
	var options node.DISOptions
	var stay time.Duration
	cmd := &cobra.Command{
		Use:   "dis LINK --listen ADDR --send ADDR",
		Short: "Bridge a world to a DIS exercise over UDP",
		Long: `Joins a world to a simulation exercise (IEEE 1278.1, versions 6 and 7) until stopped.
Its avatars and global objects are sent as entities, and the exercise's entities
appear in it. Fire, Detonation and Collision go both ways.

Any node may send. To bring entities in, it must be the world's publisher or
host, or be listed under gateways in its manifest.`,
		Example: "  paranode dis 'para://k51…' --listen :3000 --send 192.0.2.255:3000 --origin 36.6,-121.9",
		Args: cobra.MatchAll(takes("LINK"), func(*cobra.Command, []string) error {
			if options.Listen == "" && options.Send == "" {
				return errors.New("dis needs --listen, --send or both")
			}
			if options.Exercise == 0 || options.Version == 0 || options.Heartbeat == 0 || options.Timeout == 0 {
				return errors.New("--exercise, --dis-version, --heartbeat and --timeout cannot be 0") // which would mean their defaults
			}
			return nil
		}),
		RunE: a.does(func(ctx context.Context, args []string) error {
			return a.withLink(ctx, args[0], func(c node.Client, own *node.Node, link string) error {
				bridge := c.BridgeDIS
				if own != nil { // which can give the last counts too
					bridge = own.BridgeDIS
				}
				return a.bridge(ctx, bridge, link, options, stay)
			})
		}),
	}
	f := cmd.Flags()
	f.StringVar(&options.Listen, "listen", "", "take PDUs at this UDP `ADDR`, which may be a multicast group")
	f.StringVar(&options.Send, "send", "", "send PDUs to this UDP `ADDR`, which may be broadcast or multicast")
	f.StringVar(&options.Origin, "origin", "0,0,0", "where the world's origin is on Earth, as `LAT,LON[,HEIGHT]`")
	f.StringVar(&options.Group, "group", "", "bridge the scene of the hosted group `NAME`, and not the first")
	f.Uint8Var(&options.Exercise, "exercise", 1, "the exercise's `ID`")
	f.Uint16Var(&options.Site, "site", 0, "the world's site `ID`; by default one from its name")
	f.Uint16Var(&options.Application, "application", 0, "the world's application `ID`; by default one from this node's")
	f.Uint8Var(&options.Version, "dis-version", 7, "send version `N`, 6 or 7; both are read")
	f.DurationVar(&options.Heartbeat, "heartbeat", 5*time.Second, "send each entity's state at least every `D`")
	f.DurationVar(&options.Timeout, "timeout", 12*time.Second, "remove an entity that has been silent for `D`")
	f.DurationVar(&stay, "for", 0, "stop after `D`")
	return cmd
}

// bridge says when it is up and what goes amiss, and prints the counts at the end.
func (a *app) bridge(ctx context.Context, run func(context.Context, string, node.DISOptions) error, link string, options node.DISOptions, stay time.Duration) error {
	bridging, stop := context.WithCancel(ctx)
	defer stop()
	var last node.DISStatus
	begun := false
	options.Report = func(now node.DISStatus) {
		if !begun && stay > 0 {
			time.AfterFunc(stay, stop)
		}
		for _, remark := range now.Remarks {
			a.out.Say("%s", remark)
		}
		if now.Remarks = nil; now.Linked && !last.Linked {
			a.out.Report(now, fmt.Sprintf("In exercise %d as %d:%d, with the origin at %s.", options.Exercise, now.Site, now.Application, options.Origin))
			if options.Listen != "" && !now.Brings {
				a.out.Say("The world takes no entities from this node, so PDUs only go out. Run this in its publisher's home, " +
					"or add the peer that `paranode status` prints to gateways in its manifest.")
			}
		}
		last, begun = now, true
	}
	if err := run(bridging, link, options); err != nil || !begun {
		return errors.Join(err, ctx.Err())
	}
	last.Linked = false
	a.out.Report(last, fmt.Sprintf("Sent %d PDUs and received %d. Skipped %d of other types, %d of other exercises and %d malformed; dropped %d.",
		last.Sent, last.Received, last.Unknown, last.OtherExercise, last.Malformed, last.Dropped))
	return nil
}
