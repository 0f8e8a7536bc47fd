package sitemap

// This file reads what XML extensions add to an entry: images, alternates and other dates.

import (
	"bytes"
	"fmt"
	"slices"
)

// extensionRole returns the role of an element inside an item that is not one of the format's own.
func extensionRole(prefix, local, parentLocal []byte) role {
	switch {
	case string(local) == "loc" && (string(parentLocal) == "image" || string(prefix) == "image:"):
		return image
	case string(local) == "publication_date" && string(parentLocal) == "news": // A video has one too.
		return published
	case string(local) == "date" && string(prefix) == "dc:":
		return dated
	}
	return other
}

// roleInItem returns the role of an element inside an item, when the format gives it no role.
// It may be stray markup inside a <loc>, whose text is part of the URL, or an extension.
func (r *xmlReader) roleInItem(prefix, local []byte) role {
	parent := r.open[len(r.open)-1]
	if parent.role == location && !r.isFeed() && len(prefix) == 0 && !slices.Contains(itemFields, string(local)) {
		return location
	}
	_, parentLocal := splitName(parent.name)
	if role := extensionRole(prefix, local, parentLocal); role == image || len(r.fields[role]) == 0 {
		return role
	}
	return other
}

// addImage moves the latest image to the item's list.
func (r *xmlReader) addImage() (err error) {
	r.images, err = appendLine(r.images, nil, r.fields[image])
	r.fields[image] = r.fields[image][:0]
	return err
}

func (r *xmlReader) addAlternate(language, href []byte) (err error) {
	if words := bytes.Fields(language); len(words) == 1 {
		r.alternates, err = appendLine(r.alternates, append(slices.Clip(words[0]), ' '), appendUnescaped(nil, href))
	}
	return err
}

// appendLine appends a URL, unless it is empty. Like a browser, it drops line ends inside it.
func appendLine(list, label, url []byte) ([]byte, error) {
	switch url = bytes.TrimFunc(url, isBlank); {
	case len(url) == 0:
		return list, nil
	case len(url) > MaxURLSize:
		return nil, errLongURL
	case len(list) > MaxTokenSize:
		return nil, fmt.Errorf("%w: an entry has more than %d MiB of images or alternates", ErrTooLarge, MaxTokenSize>>20)
	}
	list = append(list, label...)
	for line := range bytes.Lines(url) {
		list = append(list, bytes.TrimRight(line, "\r\n")...)
	}
	return append(list, '\n'), nil
}
