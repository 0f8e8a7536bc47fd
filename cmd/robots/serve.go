package main

import (
	"cmp"
	"context"
	"errors"
	"flag"
	"fmt"
	"net"
	"net/http"
	"os"
	"os/signal"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/robots/robots/cmd/robots/internal/web"
)

// usualAddress has a fixed port because a browser keeps drafts for each port apart.
const usualAddress = "127.0.0.1:9309"

var serveCommand = command{
	name:    "serve",
	usage:   "[flags] [FILE|URL|-]",
	summary: "edit and test a robots.txt in your browser",
	help: `Serve prints an address on this machine. The page there has an editor with
lint's findings and fixes, a grid of crawlers against your URLs, and what your
draft changes. Buttons there block or allow crawlers. With no argument it opens on
an example, and you can open your own file from the page. Stop it with Ctrl-C.

The draft stays in the browser until you copy or download it. Serve never writes
to the file, and fetches nothing but the URL that you give it here.

  robots serve
  robots serve public/robots.txt
  robots serve https://example.com`,
	setup: func(flags *flag.FlagSet) action {
		address := flags.String("addr", "", "listen at this loopback `host:port` (default "+usualAddress+", or a free port if that is taken)")
		return func(ctx context.Context, con *console, args []string) error {
			listener, err := listen(*address)
			if err != nil {
				return err
			}
			defer listener.Close()
			source, err := pageSource(ctx, con, args)
			if err != nil {
				return err
			}
			source.Command = serveAgain(con, listener.Addr().String(), source, args)
			handler, err := web.NewHandler(source)
			if err != nil {
				return fmt.Errorf("%s: %w", source.Name, err)
			}
			return serve(ctx, con, listener, handler)
		}
	},
}

// listen takes no address but loopback, since the page has no login.
func listen(address string) (net.Listener, error) {
	if address == "" {
		if listener, err := net.Listen("tcp", usualAddress); err == nil {
			return listener, nil
		}
		address = ":0"
	}
	host, port, err := net.SplitHostPort(address)
	if host = cmp.Or(host, "127.0.0.1"); err != nil {
		return nil, usageError("-addr takes a host and a port, as in -addr " + usualAddress + " or -addr :8080")
	} else if !web.IsLoopback(host) {
		return nil, usageError("-addr must be a loopback address, such as " + usualAddress + "; from another machine, use a tunnel such as ssh -L")
	}
	return net.Listen("tcp", net.JoinHostPort(host, port))
}

func pageSource(ctx context.Context, con *console, args []string) (web.Source, error) {
	switch {
	case len(args) == 0:
		return web.Example, nil
	case len(args) > 1:
		return web.Source{}, usageError("name one file or URL, or none")
	case isPageURL(args[0]):
		return web.Source{}, usageError("give the site's URL with no path, and then add the page to your URLs in the browser")
	}
	// All of the file is read, or a download would lose its end.
	con.client.MaxFileSize = web.MaxFileSize
	src, err := readOpenSource(ctx, con, args[0], false)
	if err != nil {
		return web.Source{}, err
	}
	source := web.Source{Name: src.name, Location: src.name, Body: src.body, Response: src.response}
	if src.response == nil {
		source.Location, err = filepath.Abs(src.name)
	}
	if info, err := os.Stat(args[0]); err == nil && info.Mode().IsRegular() && args[0] != "-" {
		source.Reread = func() ([]byte, error) {
			src, err := readSource(ctx, con, args[0])
			return src.body, err
		}
	}
	return source, err
}

// serveAgain returns a command line that serves the same file at the same address, from any folder.
func serveAgain(con *console, address string, source web.Source, args []string) string {
	program := os.Args[0]
	if filepath.Base(program) != program {
		program, _ = filepath.Abs(program)
	}
	words := []string{shellQuote(program), "serve"}
	if address != usualAddress {
		words = append(words, "-addr", shellQuote(address))
	}
	if slices.Equal(args, []string{"-"}) {
		words = append(words, "-")
	} else if len(args) > 0 {
		words = append(words, shellQuote(source.Location))
	}
	if con.client.Base != nil {
		words = append(words, "-header '(as before)'") // A login is never shown.
	}
	return strings.Join(words, " ")
}

// serve returns when it is interrupted.
func serve(ctx context.Context, con *console, listener net.Listener, handler http.Handler) error {
	ctx, stop := signal.NotifyContext(ctx, os.Interrupt)
	defer stop()
	if _, err := fmt.Fprintf(con.stdout, "http://%s/\n", listener.Addr()); err != nil {
		return err
	}
	con.warn("open that address in your browser; Ctrl-C stops it")
	server := &http.Server{Handler: handler, ReadTimeout: time.Minute, WriteTimeout: 2 * time.Minute, MaxHeaderBytes: 256 << 10}
	context.AfterFunc(ctx, func() { server.Close() })
	if err := server.Serve(listener); !errors.Is(err, http.ErrServerClosed) {
		return err
	}
	return nil
}
