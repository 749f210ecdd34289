package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"paranode/node"
)

func (a *app) getCommand() *cobra.Command {
	var out string
	cmd := &cobra.Command{
		Use:   "get LINK[/PATH] -o OUT",
		Short: "Fetch a file or a whole release, verified",
		Long: `Fetches a release, or the file or folder at PATH, checks every block against its
hash, and writes it to OUT and nowhere else. A home that has fetched a whole
release serves it to others whenever its node runs.`,
		Example: "  paranode get 'para://k51…' -o copy\n  paranode get 'para://k51…/main.npl' -o main.npl",
		Args:    takes("LINK"),
		PreRunE: func(*cobra.Command, []string) error {
			if out == "" {
				return errors.New("get needs -o OUT")
			}
			return nil
		},
		RunE: a.does(func(ctx context.Context, args []string) error {
			return a.withLink(ctx, args[0], func(c node.Client, _ *node.Node, link string) error {
				bar := a.out.Progress("Fetching")
				got, err := c.Get(ctx, link, out, bar.Update)
				bar.End()
				if err == nil {
					a.out.Report(got, fmt.Sprintf("Wrote %s (%d bytes) to %s", plural(got.Files, "file"), got.Bytes, out))
				}
				return err
			})
		}),
	}
	cmd.Flags().StringVarP(&out, "output", "o", "", "write to the file or folder `OUT`")
	return cmd
}

func (a *app) pinCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "pin LINK",
		Short: "Keep, serve and follow a namespace",
		Long: `Fetches a namespace whole. From then on, whenever this home's node runs, it
serves the namespace, follows its new releases, and hosts any group for which
the manifest names it.`,
		Example: "  paranode pin 'para://k51…'",
		Args:    takes("LINK"),
		RunE: a.does(func(ctx context.Context, args []string) error {
			return a.withLink(ctx, args[0], func(c node.Client, own *node.Node, link string) error {
				bar := a.out.Progress("Fetching")
				pinned, err := c.Pin(ctx, link, bar.Update)
				bar.End()
				if err != nil {
					return err
				}
				a.out.Report(pinned, "Pinned "+cmp.Or(pinned.Name, pinned.Release))
				if own != nil {
					a.out.Say("It is served while a node runs in this home: `paranode join` starts one.")
				}
				return nil
			})
		}),
	}
}

func (a *app) unpinCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "unpin LINK",
		Short:   "Stop following and hosting a pinned namespace",
		Long:    "Stops following a namespace and hosting its groups. What was fetched stays in the cache.",
		Example: "  paranode unpin 'para://k51…'",
		Args:    takes("LINK"),
		RunE: a.does(func(ctx context.Context, args []string) error {
			return a.withLink(ctx, args[0], func(c node.Client, _ *node.Node, link string) error {
				was, err := c.Unpin(ctx, link)
				if err == nil {
					a.out.Report(was, "Unpinned "+cmp.Or(was.Name, was.Release))
				}
				return err
			})
		}),
	}
}

func plural(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return fmt.Sprintf("%d %s", n, noun)
}
