package main

import (
	"regexp"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"paranode/node"
	"paranode/npl"
)

const linkScheme = "para://"

// Each shell's script quotes in its own way, and names may be a stranger's. So a word
// that any shell could read as more than text is not offered, and in a description
// such characters become spaces.
var (
	plainWord   = regexp.MustCompile(`^[\pL\pN_][\pL\pM\pN_.-]*$`)
	notPlainRun = regexp.MustCompile(`[^\pL\pM\pN_./-]+`)
)

// enumerated is a flag's value that is one of a few.
type enumerated interface{ choices() []cobra.Completion }

func (*logFormat) choices() []cobra.Completion { return []cobra.Completion{"text", "json"} }
func (*logLevel) choices() []cobra.Completion {
	return []cobra.Completion{"debug", "info", "warn", "error"}
}

// addCompletion gives the root its completion command. What each argument and flag
// completes follows from its name in the help, so a new command needs nothing more.
func (a *app) addCompletion(root *cobra.Command, section string) {
	a.teachCompletion(root)
	root.SetCompletionCommandGroupID(section)
	root.InitDefaultCompletionCmd()
	if cmd, _, err := root.Find([]string{"completion"}); err == nil {
		cmd.Short = "Print the script that completes these commands in a shell"
		cmd.Long = `Prints a script with which Tab completes commands, flags, folders, templates, and
the links and groups that the home knows. Each shell's --help says how to install it.`
		cmd.Example = "  source <(paranode completion bash)"
		cmd.RunE = func(cmd *cobra.Command, _ []string) error { return cmd.Help() } // or an unknown shell would be no error
	}
}

func (a *app) teachCompletion(cmd *cobra.Command) {
	for _, flags := range []*pflag.FlagSet{cmd.Flags(), cmd.PersistentFlags()} {
		flags.VisitAll(func(flag *pflag.Flag) {
			// It fails only for a flag that has its own.
			_ = cmd.RegisterFlagCompletionFunc(flag.Name, flagCompletion(flag))
		})
	}
	if cmd.ValidArgsFunction == nil && !cmd.HasSubCommands() {
		cmd.ValidArgsFunction = a.completeArgument
	}
	for _, sub := range cmd.Commands() {
		a.teachCompletion(sub)
	}
}

func flagCompletion(flag *pflag.Flag) cobra.CompletionFunc {
	return func(*cobra.Command, []string, string) ([]cobra.Completion, cobra.ShellCompDirective) {
		if values, ok := flag.Value.(enumerated); ok {
			return values.choices(), cobra.ShellCompDirectiveNoFileComp | cobra.ShellCompDirectiveKeepOrder
		}
		kind, _ := pflag.UnquoteUsage(flag)
		return nil, pathsFor([]string{kind})
	}
}

// pathsFor says which paths the shell itself should offer.
func pathsFor(kinds []string) cobra.ShellCompDirective {
	switch {
	case slices.Contains(kinds, "FILE"), slices.Contains(kinds, "OUT"):
		return cobra.ShellCompDirectiveDefault
	case slices.Contains(kinds, "DIR"):
		return cobra.ShellCompDirectiveFilterDirs
	}
	return cobra.ShellCompDirectiveNoFileComp
}

// argumentKinds reads what a command's nth argument may be from its usage line, such
// as DIR and LINK from "describe DIR|LINK".
func argumentKinds(cmd *cobra.Command, n int) []string {
	arguments, _, _ := strings.Cut(cmd.Use, " -")
	words := strings.Fields(arguments)[1:]
	if n >= len(words) {
		return nil
	}
	return strings.Split(strings.Trim(strings.ReplaceAll(words[n], "[/PATH]", ""), "[]"), "|")
}

func (a *app) completeArgument(cmd *cobra.Command, args []string, typed string) ([]cobra.Completion, cobra.ShellCompDirective) {
	kinds := argumentKinds(cmd, len(args))
	var offers []cobra.Completion
	offer := func(prefix, word, suffix, about string) {
		if whole := prefix + word + suffix; plainWord.MatchString(word) && strings.HasPrefix(whole, typed) {
			offers = append(offers, cobra.CompletionWithDesc(whole, strings.TrimSpace(notPlainRun.ReplaceAllString(about, " "))))
		}
	}
	scheme, directive := "", cobra.ShellCompDirectiveNoFileComp
	if strings.HasPrefix(typed, "para:") {
		scheme = linkScheme
	}
	// The shells cannot mix folders with words, so a folder comes first.
	if paths := pathsFor(kinds); typed == "" && paths != directive {
		return nil, paths
	}
	for _, kind := range kinds {
		if !slices.Contains([]string{"LINK", "LINK/PATH", "LABEL", "NAME", "GROUP"}, kind) {
			continue
		}
		for _, world := range a.knownWorlds(cmd) {
			switch kind {
			case "LINK":
				offer(scheme, world.ID, "", aboutWorld(world))
			case "LINK/PATH":
				offer(scheme, world.ID, "/", aboutWorld(world))
				directive |= cobra.ShellCompDirectiveNoSpace
			case "LABEL", "NAME":
				offer("", world.Label, "", world.ID)
			case "GROUP":
				for _, group := range world.Groups {
					if len(args) > 0 && isWorld(args[0], world) {
						offer("", group, "", "hosted group")
					}
				}
			}
		}
	}
	if offers == nil {
		return nil, pathsFor(kinds)
	}
	return offers, directive
}

func (a *app) knownWorlds(cmd *cobra.Command) []node.Known {
	_ = a.configure(cmd.Root().PersistentFlags()) // the command will say what is wrong with it
	home, _, err := a.homeDir()
	if err != nil {
		return nil
	}
	return node.KnownIn(home)
}

func isWorld(text string, world node.Known) bool {
	// Some shells leave the quotes on.
	link, _ := npl.ParseLink(strings.Trim(text, `'"`))
	return link.Namespace == world.ID
}

func aboutWorld(world node.Known) string {
	switch {
	case world.Label != "":
		return world.Label
	case world.Pinned:
		return "pinned"
	}
	return "visited"
}
