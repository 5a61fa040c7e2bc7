package spreadsheet

import (
	"context"
	"crypto/hmac"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"path"
	"strconv"
	"strings"
	"time"

	"github.com/pet-home/pethome/ent"
	"github.com/pet-home/pethome/ent/transfer"
	"github.com/pet-home/pethome/internal/platform/apperr"
	"github.com/pet-home/pethome/internal/platform/authz"
	"github.com/pet-home/pethome/internal/platform/db"
	"github.com/pet-home/pethome/internal/spreadsheet/sheet"
)

// Path is where exports and templates are served.
const Path = "/sheets/"

const (
	// A download may take any time, so long as its reader never stops for this long.
	stallTimeout = time.Minute
	progressRows = 5000
)

var (
	errNoFile  = apperr.Missing("file", "文件")
	errExpired = apperr.New(apperr.InvalidState, "This link has expired. Export again.", "链接已过期，请重新导出。")
)

var mediaTypes = map[Format]string{
	CSV:  "text/csv; charset=utf-8",
	XLSX: "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
}

// ServeHTTP sends a template to anyone, and an export to whoever has its link while its asker may still read it.
func (s *Service) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	w.Header().Set("Cache-Control", "private, no-store")
	w.Header().Set("X-Content-Type-Options", "nosniff")
	file := strings.TrimPrefix(r.URL.Path, Path)
	for language, name := range templateNames {
		for format := range mediaTypes {
			if file == name+format.extension() {
				template := emptyGoods(name)
				template.write = func(func(...any) error) error { return nil }
				s.abortIf(r, send(apperr.WithLanguage(r.Context(), language), w, format, template, nil))
				return
			}
		}
	}
	if err := s.serveExport(w, r, strings.TrimSuffix(file, path.Ext(file))); err != nil {
		s.refuse(w, r, err)
	}
}

func (s *Service) refuse(w http.ResponseWriter, r *http.Request, err error) {
	refusal, status := apperr.Of(err), http.StatusForbidden
	switch {
	case refusal == nil:
		s.logFault(r, err)
		refusal, status = apperr.New(apperr.Internal, "The file cannot be made now. Try again.", "暂时无法生成文件，请重试。"), http.StatusInternalServerError
	case refusal.Code == apperr.NotFound:
		status = http.StatusNotFound
	case errors.Is(err, errExpired):
		status = http.StatusGone
	}
	http.Error(w, refusal.In(apperr.Negotiate(r.Header.Get("Accept-Language"))), status)
}

func (s *Service) logFault(r *http.Request, err error) {
	if r.Context().Err() == nil && !errors.Is(err, errReaderGone) {
		s.Log.ErrorContext(r.Context(), "cannot send a spreadsheet", "path", r.URL.Path, "error", err)
	}
}

// abortIf breaks the connection, so that half a file is not taken for a whole one.
func (s *Service) abortIf(r *http.Request, err error) {
	if err != nil {
		s.logFault(r, err)
		panic(http.ErrAbortHandler)
	}
}

// serveExport returns an error only while nothing has been sent.
func (s *Service) serveExport(w http.ResponseWriter, r *http.Request, name string) error {
	id, err := strconv.ParseInt(name, 10, 64)
	if err != nil || !hmac.Equal([]byte(r.URL.Query().Get("signature")), []byte(s.signature(id))) {
		return errNoFile
	}
	ctx, detail, err := s.asAsker(r.Context(), id)
	if err != nil {
		return err
	}
	if err := s.downloads.Acquire(ctx, 1); err != nil {
		return err
	}
	defer s.downloads.Release(1)
	table, err := s.open(ctx, detail.Subject)
	if err != nil {
		return err
	}
	if r.Method == http.MethodHead {
		setFileHeaders(w, detail.Format, table.name)
		return nil
	}
	total, err := table.count()
	if err != nil {
		return err
	}
	rows := 0
	report := func(status transfer.Status) error {
		return s.note(ctx, id, func(t *ent.Transfer) { t.Status, t.Done, t.Total = status, rows, max(total, rows) })
	}
	if err := report(transfer.StatusRunning); err != nil {
		return err
	}
	err = send(ctx, w, detail.Format, table, func() error {
		if rows++; rows%progressRows != 0 {
			return nil
		}
		return report(transfer.StatusRunning)
	})
	if err != nil {
		s.abortIf(r, errors.Join(err, report(transfer.StatusFailed)))
	}
	total = rows // some may have gone since they were counted
	s.abortIf(r, report(transfer.StatusDone))
	return nil
}

// asAsker acts as the session that asked for an export, with the roles that it has now.
func (s *Service) asAsker(ctx context.Context, id int64) (context.Context, *exportDetail, error) {
	t, err := db.OrNil(s.DB.Transfer.Get(ctx, id))
	if err != nil {
		return nil, nil, err
	} else if t == nil || s.Clock.Reached(ctx, t.CreatedAt.Add(linkLifetime)) {
		return nil, nil, errExpired
	}
	var detail exportDetail
	if err := json.Unmarshal(t.Detail, &detail); err != nil {
		return nil, nil, err
	}
	asker, err := s.accounts.Resume(ctx, &authz.Caller{UserID: t.UserID, SessionID: detail.SessionID})
	return authz.With(apperr.WithLanguage(ctx, detail.Language), asker), &detail, err
}

func setFileHeaders(w http.ResponseWriter, format Format, name string) {
	w.Header().Set("Content-Type", mediaTypes[format])
	w.Header().Set("Content-Disposition", fmt.Sprintf("attachment; filename=%q", name+format.extension()))
}

// send writes a table, and calls onRow after each of its rows.
func send(ctx context.Context, w http.ResponseWriter, format Format, table *source, onRow func() error) (err error) {
	setFileHeaders(w, format, table.name)
	body := patientWriter{w, http.NewResponseController(w)}
	// A workbook comes only once all its rows are read, and a client should not wait that long for the headers.
	if _, err := body.Write(nil); err != nil || body.control.Flush() != nil {
		return errReaderGone
	}
	headings := db.Map(table.headings, func(heading apperr.Phrase) string { return heading.Message(ctx) })
	var file sheet.Writer
	if format == CSV {
		file, err = sheet.NewCSV(body, headings)
	} else {
		file, err = sheet.NewXLSX(body, headings, table.textColumns...)
	}
	defer file.Close()
	if err != nil {
		return err
	}
	if err := table.write(func(cells ...any) error {
		if err := file.Add(cells...); err != nil {
			return err
		}
		return onRow()
	}); err != nil {
		return err
	}
	return file.Finish()
}

var errReaderGone = errors.New("the client stopped reading")

// patientWriter puts the server's write deadline off with each write.
type patientWriter struct {
	io.Writer
	control *http.ResponseController
}

func (w patientWriter) Write(p []byte) (n int, err error) {
	if err = w.control.SetWriteDeadline(time.Now().Add(stallTimeout)); err == nil {
		n, err = w.Writer.Write(p)
	}
	if err != nil {
		return n, fmt.Errorf("%w: %w", errReaderGone, err)
	}
	return n, nil
}
