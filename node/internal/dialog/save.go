package dialog

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"paranode/node/internal/stage"
)

// Offered tells the player of a file that the world would like it to have.
func (d *Dialog) Offered(offer stage.Offer) {
	d.Inform(fmt.Sprintf("The world offers the file %s, of %d bytes. To keep it: /save FOLDER", quoted(offer.Name), len(offer.Data)))
}

func (d *Dialog) offers() (list []stage.Offer, err error) {
	if err = d.onStage(func(st *stage.Stage) error { list = st.Offers(); return nil }); err == nil && len(list) == 0 {
		err = errors.New("the world has offered no file")
	}
	return list, err
}

func save(d *Dialog, place string) (until, error) {
	offers, err := d.offers()
	if err != nil {
		return nil, err
	}
	if place == "" {
		for _, offer := range offers {
			d.Offered(offer)
		}
		return nil, nil
	}
	offer, file, err := destination(offers, unquoted(place))
	if err != nil {
		return nil, err
	}
	if err := createFile(file, offer.Data); errors.Is(err, fs.ErrExist) {
		return nil, fmt.Errorf("%s is there already, and is left as it is: give another name", quoted(file))
	} else if err != nil {
		return nil, fmt.Errorf("cannot save %s: %w", quoted(offer.Name), err)
	}
	d.Inform(fmt.Sprintf("Saved %s as %s.", quoted(offer.Name), file))
	return nil, d.onStage(func(st *stage.Stage) error { st.SettleOffer(offer.Name, true); return nil })
}

// destination finds the one offer that a folder or a file's name can be meant for.
func destination(offers []stage.Offer, place string) (_ stage.Offer, file string, err error) {
	if home, err := os.UserHomeDir(); err == nil && (place == "~" || strings.HasPrefix(filepath.ToSlash(place), "~/")) {
		place = home + place[1:]
	}
	info, _ := os.Stat(place)
	isFolder := filepath.Ext(place) == "" || info != nil && info.IsDir()
	meant := slices.DeleteFunc(slices.Clone(offers), func(o stage.Offer) bool {
		return !isFolder && !strings.EqualFold(filepath.Ext(o.Name), filepath.Ext(place))
	})
	if at := slices.IndexFunc(meant, func(o stage.Offer) bool { return o.Name == filepath.Base(place) }); at >= 0 && !isFolder {
		meant = meant[at : at+1]
	}
	if len(meant) != 1 {
		var names []string
		for _, o := range offers {
			names = append(names, quoted(o.Name))
		}
		return stage.Offer{}, "", fmt.Errorf("end the path with the name of the file that you mean: the world offers %s", strings.Join(names, ", "))
	}
	if isFolder && !filepath.IsLocal(meant[0].Name) {
		return stage.Offer{}, "", fmt.Errorf("this system has no files named %s: end the path with another name", quoted(meant[0].Name))
	} else if isFolder {
		place = filepath.Join(place, meant[0].Name)
	}
	file, err = filepath.Abs(place)
	return meant[0], file, err
}

// createFile follows no link at path, and leaves nothing behind if it fails.
func createFile(path, data string) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return err
	}
	f, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return err
	}
	_, err = f.WriteString(data)
	if err = errors.Join(err, f.Close()); err != nil {
		return errors.Join(err, os.Remove(path))
	}
	return nil
}

func discard(d *Dialog, _ string) (until, error) {
	offers, err := d.offers()
	if err != nil {
		return nil, err
	}
	d.Inform("You decline the world's files.")
	return nil, d.onStage(func(st *stage.Stage) error {
		for _, offer := range offers {
			st.SettleOffer(offer.Name, false)
		}
		return nil
	})
}
