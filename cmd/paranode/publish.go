package main

import (
	"context"
	"sync"

	"github.com/spf13/cobra"

	"paranode/node"
	"paranode/npl"
)

func (a *app) publishCommand() *cobra.Command {
	var replace bool
	cmd := &cobra.Command{
		Use:   "publish DIR",
		Short: "Publish a folder as a world, and host it",
		Long: `Makes a release of DIR, signs and announces it, and starts its hosted groups.
Prints {"name", "release", "seq", "link"}; send the link to friends.

The key is kept in the home under the manifest's name, so publishing again
updates the same link, and hosts and players switch to it with their state kept.
It refuses a folder in which ` + "`paranode check`" + ` finds an error, and shows the warnings.
A neuron with state cannot go until the manifest's [state] says what becomes of it.
Everything in DIR but dot-files becomes public.
If the home has no running node, this command stays in the foreground, serving.`,
		Example: "  paranode publish my-world",
		Args:    takes("DIR"),
		RunE: a.does(func(ctx context.Context, args []string) error {
			return a.publishBy(ctx, func(c node.Client) (node.Publication, error) {
				trial, stop := a.startTrial(ctx, args[0])
				defer stop()
				bar := a.out.Progress("Publishing")
				published, err := c.Publish(ctx, args[0], node.PublishOptions{Replace: replace, Progress: bar.Update})
				if bar.End(); err == nil {
					a.warnOfTopLevels(<-trial)
				}
				return published, err
			})
		}),
	}
	cmd.Flags().BoolVar(&replace, "replace", false, "take over the link of another folder that has the same name")
	return cmd
}

// startTrial tries a folder while it is being published.
func (a *app) startTrial(ctx context.Context, dir string) (_ <-chan []*npl.Fault, stop func()) {
	ctx, cancel := context.WithCancel(ctx)
	faults := make(chan []*npl.Fault, 1)
	var trying sync.WaitGroup
	trying.Go(func() { faults <- node.Try(ctx, dir, a.limits()) })
	return faults, func() { cancel(); trying.Wait() }
}

// warnOfTopLevels only warns, since a trial has none of the state that a top level may read.
func (a *app) warnOfTopLevels(faults []*npl.Fault) {
	for _, fault := range faults {
		a.out.Say("%v", fault)
	}
	if len(faults) > 0 {
		a.out.Say("The release is out, but that fails to load in a trial run: mend it and publish again, or run `paranode rollback`.")
	}
}

// publishBy reports a new release, and serves it if the home has no node to do that.
func (a *app) publishBy(ctx context.Context, release func(node.Client) (node.Publication, error)) error {
	return a.withNode(ctx, untilStopped, func(c node.Client, own *node.Node) error {
		if err := c.Connect(ctx, a.bootstrap); err != nil {
			return err
		}
		published, err := release(c)
		if err != nil {
			return err
		}
		for _, skipped := range published.Skipped {
			a.out.Say("Left out %s", skipped)
		}
		for _, warning := range published.Warnings {
			a.out.Say("%s", oneLine(warning))
		}
		for _, neuron := range published.Dormant {
			a.out.Say("The state of %s lies unused until a release has that neuron in the same group again.", neuron)
		}
		if published.LANOnly {
			a.out.Say("This link works only on this LAN. " + lanOnlyAdvice)
		}
		a.out.Result(published)
		a.out.Hint("To play it:\n  paranode play '%s'", published.Link)
		if own != nil {
			a.out.Hint("Serving until Ctrl-C.")
			<-ctx.Done()
		}
		return nil
	})
}
