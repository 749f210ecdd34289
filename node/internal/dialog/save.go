package dialog

import (
	"errors"
	"fmt"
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
	offers, files, err := destinations(offers, unquoted(place))
	if err != nil {
		return nil, err
	}
	// Files that belong together are not mixed with older ones.
	for _, file := range files {
		if _, err := os.Lstat(file); err == nil {
			return nil, fmt.Errorf("%s is there already, and is left as it is: give another name", quoted(file))
		}
	}
	for i, offer := range offers {
		if err := createFile(files[i], offer.Data); err != nil {
			return nil, fmt.Errorf("cannot save %s: %w", quoted(offer.Name), err)
		}
		d.Inform(fmt.Sprintf("Saved %s as %s.", quoted(offer.Name), files[i]))
		if err := d.onStage(func(st *stage.Stage) error { st.SettleOffer(offer.Name, true); return nil }); err != nil {
			return nil, err
		}
	}
	return nil, nil
}

// destinations gives a folder all the offers, and a file's name the one that it can be meant for.
func destinations(offers []stage.Offer, place string) (meant []stage.Offer, files []string, err error) {
	if home, err := os.UserHomeDir(); err == nil && (place == "~" || strings.HasPrefix(filepath.ToSlash(place), "~/")) {
		place = home + place[1:]
	}
	info, _ := os.Stat(place)
	isFolder := filepath.Ext(place) == "" || info != nil && info.IsDir()
	if place, err = filepath.Abs(place); err != nil {
		return nil, nil, err
	}
	if isFolder {
		for _, o := range offers {
			if !filepath.IsLocal(o.Name) {
				return nil, nil, fmt.Errorf("this system has no files named %s: end the path with another name", quoted(o.Name))
			}
			files = append(files, filepath.Join(place, o.Name))
		}
		return offers, files, nil
	}
	meant = slices.DeleteFunc(slices.Clone(offers), func(o stage.Offer) bool {
		return !strings.EqualFold(filepath.Ext(o.Name), filepath.Ext(place))
	})
	if at := slices.IndexFunc(meant, func(o stage.Offer) bool { return o.Name == filepath.Base(place) }); at >= 0 {
		meant = meant[at : at+1]
	}
	if len(meant) != 1 {
		var names []string
		for _, o := range offers {
			names = append(names, quoted(o.Name))
		}
		return nil, nil, fmt.Errorf("end the path with a folder, or the name of the file that you mean: the world offers %s", strings.Join(names, ", "))
	}
	return meant, []string{place}, nil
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
