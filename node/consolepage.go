package node

import (
	"context"
	"errors"

	"paranode/node/internal/control"
)

// pageOperations are all that a browser may do. Those that read keys, or files
// anywhere on the machine, are not among them.
var pageOperations = []string{"overview", "network", "neuron", "log", "deliver", "trace", "map", "deploy"}

type consoleLink struct {
	URL string `json:"url"`
}

func (n *Node) serveConsolePage(s *control.Server) {
	s.Page(n.cfg.ConsolePage, pageOperations...)
	control.Handle(s, "console", func(context.Context, none, progressFunc) (consoleLink, error) {
		if n.cfg.ConsolePage == nil {
			return consoleLink{}, errors.New("the home's node has no console page: the program that embeds it must set Config.ConsolePage")
		}
		return consoleLink{s.PageLink()}, nil
	})
}

// ConsoleLink makes a URL of the node's Config.ConsolePage. It admits one browser tab,
// if that comes within five minutes.
func (c Client) ConsoleLink(ctx context.Context) (string, error) {
	link, err := call[consoleLink](ctx, c, "console", none{}, nil)
	return link.URL, err
}
