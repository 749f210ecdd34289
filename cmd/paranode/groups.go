package main

import (
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"paranode/cmd/paranode/internal/terminal"
	"paranode/node"
)

func (a *app) groupsCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "groups LINK",
		Short: "Show where a world's hosted groups run",
		Long: `Lists each hosted group with its host, this node's part in it, and the forks
that this node keeps: states that have given way to another.`,
		Example: "  paranode groups 'para://k51…'",
		Args:    takes("LINK"),
		RunE: a.does(func(ctx context.Context, args []string) error {
			return a.withLink(ctx, args[0], func(c node.Client, _ *node.Node, link string) error {
				groups, err := c.Groups(ctx, link)
				for _, group := range groups {
					a.out.Report(group, describeGroup(group))
				}
				if err == nil && len(groups) == 0 {
					a.out.Say("The world has no hosted groups.")
				}
				return err
			})
		}),
	}
}

func describeGroup(g node.GroupStatus) string {
	place, host := "pinned", "its host is "+g.Host
	if g.Roaming {
		place = "roaming"
	}
	switch {
	case g.Role == "host":
		host = "it runs here"
	case g.Host == "":
		host = "no host is known"
	case g.Silent:
		host += ", which does not answer"
	}
	lines := []string{fmt.Sprintf("%s is %s, and %s.", g.Group, place, host)}
	switch {
	case g.Role == "standby":
		lines = append(lines, "This node stands by.")
	case g.Role == "waiting" && !g.Roaming && g.Error == "":
		lines = append(lines, "This node waits for the former host to hand it over. If that is gone for good, see `paranode move --help`.")
	case g.Role == "waiting":
		lines = append(lines, "This node may host it, and is waiting.")
	case g.Role == "host" && g.Roaming && len(g.Standbys) == 0:
		lines = append(lines, "It has no standby.")
	}
	for _, standby := range g.Standbys {
		lines = append(lines, "Standby: "+standby)
	}
	if g.Error != "" {
		lines = append(lines, "Error: "+g.Error)
	}
	for _, f := range g.Forks {
		lines = append(lines, fmt.Sprintf("Fork %s: kept %s, %s, used for %v", f.ID,
			f.Kept.Local().Format(time.DateTime), terminal.Bytes(f.Bytes), time.Duration(f.Use)*time.Second))
	}
	return strings.Join(lines, "\n  ")
}

func (a *app) stateCommand() *cobra.Command {
	var fork string
	cmd := &cobra.Command{
		Use:   "state LINK GROUP",
		Short: "Print a hosted group's state",
		Long: `Prints the globals of a group's neurons as JSON. State is private, so this works
on the group's host and its standbys. Any other node that has had it prints it
as it was then.`,
		Example: "  paranode state 'para://k51…' server",
		Args:    takes("LINK", "GROUP"),
		RunE: a.does(func(ctx context.Context, args []string) error {
			return a.withLink(ctx, args[0], func(c node.Client, _ *node.Node, link string) error {
				state, err := c.State(ctx, link, args[1], fork)
				if err == nil {
					a.out.Result(state)
				}
				return err
			})
		}),
	}
	cmd.Flags().StringVar(&fork, "fork", "", "print the fork with this `ID`, which the command groups lists")
	return cmd
}

func (a *app) restoreCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "restore LINK GROUP FORK",
		Short: "Run a hosted group from a state that was set aside",
		Long: `Makes this node the group's host, with the state of one of its forks. The state
that this replaces is kept as a fork in turn, so it can be undone.`,
		Example: "  paranode groups 'para://k51…'\n  paranode restore 'para://k51…' server 3fa9c1d2",
		Args:    takes("LINK", "GROUP", "FORK"),
		RunE: a.does(func(ctx context.Context, args []string) error {
			return a.withLink(ctx, args[0], func(c node.Client, _ *node.Node, link string) error {
				status, err := c.Restore(ctx, link, args[1], args[2])
				if err == nil {
					a.out.Report(status, describeGroup(status))
				}
				return err
			})
		}),
	}
}

func (a *app) moveCommand() *cobra.Command {
	var options node.MoveOptions
	cmd := &cobra.Command{
		Use:   "move LINK GROUP PEER",
		Short: "Move a running group to another node",
		Long: `Hands a roaming group to PEER with its state and its mail. PEER must have pinned
the world, and be among the group's hosts. A pinned group moves when its hosts
change in the manifest.

With --force, on PEER itself, the group starts there with the state that is
there. Use that only if its host is gone for good, or it will run twice.`,
		Example: "  paranode move 'para://k51…' server 12D3Koo…",
		Args:    takes("LINK", "GROUP", "PEER"),
		RunE: a.does(func(ctx context.Context, args []string) error {
			return a.withLink(ctx, args[0], func(c node.Client, _ *node.Node, link string) error {
				status, err := c.Move(ctx, link, args[1], args[2], options)
				if err == nil {
					a.out.Report(status, describeGroup(status))
				}
				return err
			})
		}),
	}
	cmd.Flags().BoolVar(&options.Force, "force", false, "start it here without waiting for its host")
	return cmd
}
