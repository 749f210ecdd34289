package node

import (
	"context"
	"errors"
	"path/filepath"

	"paranode/node/internal/control"
)

type developRequest struct {
	publishRequest
	Live bool `json:"live"`
}

// saveOutcome is one call of DevelopOptions.Report.
type saveOutcome struct {
	Publication Publication `json:"publication,omitzero"`
	Mistake     string      `json:"mistake,omitempty"`
}

func (n *Node) serveDevelop(ctx context.Context, r developRequest, send func(saveOutcome)) error {
	if !filepath.IsAbs(r.Dir) {
		return errRelativePath
	}
	return n.Develop(ctx, r.Dir, DevelopOptions{Live: r.Live, Replace: r.Replace, Report: func(published Publication, err error) {
		if err != nil {
			send(saveOutcome{Mistake: err.Error()})
		} else {
			send(saveOutcome{Publication: published})
		}
	}})
}

// Develop is Node.Develop. It also fails if the node stops.
func (c Client) Develop(ctx context.Context, dir string, options DevelopOptions) error {
	dir, err := filepath.Abs(dir)
	if err != nil {
		return err
	}
	at, err := c.control()
	if err != nil {
		return err
	}
	request := developRequest{publishRequest{dir, options.Replace}, options.Live}
	err = control.Watch(ctx, at.URL, at.Token, "develop", request, func(outcome saveOutcome) {
		if outcome.Mistake != "" {
			options.Report(Publication{}, errors.New(outcome.Mistake))
		} else {
			options.Report(outcome.Publication, nil)
		}
	})
	if ctx.Err() != nil {
		return nil
	}
	return err
}
