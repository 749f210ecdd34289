// Command paranode publishes, hosts and plays peer-to-peer 3D worlds. It holds
// flags and output only; package node does the work.
package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"syscall"

	"github.com/spf13/cobra"

	"paranode/cmd/paranode/internal/garbage"
	"paranode/cmd/paranode/internal/terminal"
)

const (
	exitFailed = 1
	exitUsage  = 2
)

// errReported fails a command that has said why already.
var errReported = errors.New("failed")

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	// A second signal ends the process at once.
	context.AfterFunc(ctx, stop)
	go garbage.Tend(ctx)
	os.Exit(execute(ctx, os.Args[1:]))
}

func execute(ctx context.Context, args []string) int {
	a := &app{out: terminal.New(os.Stdout, os.Stderr)}
	root := a.rootCommand()
	root.SetArgs(args)
	cmd, err := root.ExecuteContextC(ctx)
	switch {
	case err == nil:
		return 0
	case !a.started:
		a.out.Say("paranode: %v\nRun '%s --help' for usage.", err, cmd.CommandPath())
		return exitUsage
	case errors.Is(err, context.Canceled):
		a.out.Say("paranode: interrupted")
	case !errors.Is(err, errReported):
		a.out.Fail(err)
	}
	return exitFailed
}

func (a *app) rootCommand() *cobra.Command {
	root := &cobra.Command{
		Use:   "paranode",
		Short: "Multiplayer 3D worlds from a folder of Lua files, with no server",
		Long: `Paranode turns a folder of Lua files and models into a multiplayer 3D world.
Every player's machine is client and server, and friends join by a link.

Results go to stdout; progress, logs and errors to stderr.
The exit status is 0 when done, 1 on failure and 2 for wrong usage.`,
		Example: `  paranode demo                  see a world that came over a mesh
  paranode init my-world         start one of your own
  paranode publish my-world      host it, and get its link
  paranode play 'para://k51…'    join a world`,
		Version:       programVersion(),
		SilenceErrors: true,
		SilenceUsage:  true,
	}
	a.addFlags(root)
	cobra.EnableCommandSorting = false
	for _, section := range []struct {
		title    string
		commands []*cobra.Command
	}{
		{"Worlds:", []*cobra.Command{a.demoCommand(), a.initCommand(), a.forkCommand(), a.runCommand(), a.checkCommand(), a.testCommand(), a.replCommand(), a.devCommand(), a.consoleCommand(), a.publishCommand(), a.playCommand(), a.replayCommand(), a.releasesCommand(), a.rollbackCommand()}},
		{"The mesh:", []*cobra.Command{a.joinCommand(), a.statusCommand(), a.lsCommand(), a.findCommand(), a.doctorCommand(), a.sendCommand(), a.getCommand(), a.pinCommand(), a.unpinCommand(), a.disCommand()}},
		{"Hosting:", []*cobra.Command{a.groupsCommand(), a.deployCommand(), a.moveCommand(), a.stateCommand(), a.restoreCommand()}},
		{"Backups:", []*cobra.Command{a.keyCommand(), a.exportCommand(), a.importCommand()}},
		{"Tools:", []*cobra.Command{a.gcCommand(), a.fsckCommand(), a.testnetCommand(), a.graphCommand(), a.describeCommand(), a.inspectCommand(), a.convertCommand()}},
	} {
		root.AddGroup(&cobra.Group{ID: section.title, Title: section.title})
		for _, cmd := range section.commands {
			cmd.GroupID = section.title
			root.AddCommand(cmd)
		}
	}
	a.addCompletion(root, "Tools:")
	return root
}

// does makes a command's body. Whatever fails before a body starts is wrong usage.
func (a *app) does(body func(ctx context.Context, args []string) error) func(*cobra.Command, []string) error {
	return func(cmd *cobra.Command, args []string) error {
		a.started = true
		if err := a.configure(cmd.Root().PersistentFlags()); err != nil {
			return err
		}
		a.routeLibraryLogs()
		return body(cmd.Context(), args)
	}
}

// takes checks that a command got exactly the named arguments.
func takes(names ...string) cobra.PositionalArgs {
	return func(cmd *cobra.Command, args []string) error {
		if len(args) < len(names) {
			return fmt.Errorf("%s needs %s", cmd.Name(), names[len(args)])
		}
		if len(args) > len(names) {
			return fmt.Errorf("%s does not take the argument %q: put an argument that has spaces in quotes", cmd.Name(), args[len(names)])
		}
		return nil
	}
}
