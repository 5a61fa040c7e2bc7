package transport

import (
	"bytes"
	"context"
	"errors"
	"io"
	"mime"
	"net/http"
	"net/url"

	"github.com/99designs/gqlgen/graphql"

	"github.com/pet-home/pethome/internal/platform/apperr"
)

// rejection is a request that is not well-formed GraphQL over HTTP, with the status that says so.
type rejection struct {
	error
	status int
}

func (r rejection) Unwrap() error { return r.error }

func reject(status int, english, chinese string, args ...any) error {
	return rejection{apperr.New(apperr.InvalidInput, english, chinese, args...), status}
}

func malformed(err error) error {
	if past, ok := errors.AsType[*http.MaxBytesError](err); ok {
		return rejection{tooLarge("bytes", "字节", int(past.Limit)), http.StatusRequestEntityTooLarge}
	}
	if refusal := apperr.Of(err); refusal != nil { // the body was turned away as it came
		return refusal
	}
	return reject(http.StatusBadRequest, "The request cannot be read: %v.", "无法解析请求：%v。", err)
}

// request is read in two steps, so that a kept response is found without parsing anything.
type request struct {
	// text is all that the answer depends on. It is nil for an upload, whose answer is never kept.
	text  []byte
	parse func() (*graphql.RawParams, error)
}

// plainlyReads is true of most queries, and takes no parsing.
func (r request) plainlyReads() bool {
	return r.text != nil && !bytes.Contains(r.text, []byte("mutation")) && !bytes.Contains(r.text, []byte("persistedQuery"))
}

func readRequest(w http.ResponseWriter, r *http.Request) (request, error) {
	switch r.Method {
	case http.MethodGet:
		return request{[]byte(r.URL.RawQuery), func() (*graphql.RawParams, error) { return parseURL(r.URL.Query()) }}, nil
	case http.MethodPost:
	default:
		w.Header().Set("Allow", "GET, POST")
		return request{}, reject(http.StatusMethodNotAllowed, "Use GET or POST.", "请使用 GET 或 POST。")
	}
	mediaType := r.Header.Get("Content-Type")
	if mediaType != mediaJSON {
		mediaType, _, _ = mime.ParseMediaType(mediaType)
	}
	switch mediaType {
	case mediaJSON:
		body, err := io.ReadAll(http.MaxBytesReader(w, r.Body, maxBody))
		if err != nil {
			return request{}, malformed(err)
		}
		return request{body, func() (*graphql.RawParams, error) { return parseJSON(body) }}, nil
	case "multipart/form-data":
		r.Body = http.MaxBytesReader(w, r.Body, maxUploadBody)
		return request{parse: func() (*graphql.RawParams, error) { return parseUpload(r) }}, nil
	}
	return request{}, reject(http.StatusUnsupportedMediaType, "Send application/json.", "请使用 application/json。")
}

var errNoQuery = errors.New("it has no query")

func parseJSON(text []byte) (*graphql.RawParams, error) {
	var params graphql.RawParams
	err := decodeJSON(bytes.TrimPrefix(text, []byte("\uFEFF")), &params)
	return complete(&params, err)
}

func parseURL(values url.Values) (*graphql.RawParams, error) {
	params := graphql.RawParams{Query: values.Get("query"), OperationName: values.Get("operationName")}
	decode := func(name string, into *map[string]any) error {
		if values.Get(name) == "" {
			return nil
		}
		return decodeJSON([]byte(values.Get(name)), into)
	}
	err := errors.Join(decode("variables", &params.Variables), decode("extensions", &params.Extensions))
	return complete(&params, err)
}

func complete(params *graphql.RawParams, err error) (*graphql.RawParams, error) {
	if err == nil && params.Query == "" && params.Extensions["persistedQuery"] == nil {
		err = errNoQuery
	}
	if err != nil {
		return nil, malformed(err)
	}
	return params, nil
}

// parseUpload follows the GraphQL multipart request specification.
func parseUpload(r *http.Request) (params *graphql.RawParams, err error) {
	// A page on any site can post a form without asking, but cannot add a header to it.
	if r.Header.Get("Apollo-Require-Preflight") == "" && r.Header.Get("GraphQL-Require-Preflight") == "" {
		return nil, reject(http.StatusBadRequest, "An upload needs the header Apollo-Require-Preflight: true.", "上传须带请求头 Apollo-Require-Preflight: true。")
	}
	if err := r.ParseMultipartForm(uploadMemory); err != nil {
		return nil, malformed(err)
	}
	form := r.MultipartForm
	context.AfterFunc(r.Context(), func() { _ = form.RemoveAll() })
	if params, err = parseJSON([]byte(r.PostFormValue("operations"))); err != nil {
		return nil, err
	}
	var pathsByPart map[string][]string
	if err := decodeJSON([]byte(r.PostFormValue("map")), &pathsByPart); err != nil {
		return nil, malformed(err)
	}
	defer refusePanic(&err, "map")
	opened := 0
	for part, paths := range pathsByPart {
		for _, path := range paths {
			if opened++; opened > maxUploads {
				return nil, rejection{tooLarge("files", "个文件", maxUploads), http.StatusRequestEntityTooLarge}
			}
			file, header, err := r.FormFile(part)
			if err != nil {
				return nil, malformed(err)
			}
			context.AfterFunc(r.Context(), func() { _ = file.Close() })
			if problem := params.AddUpload(graphql.Upload{File: file, Filename: header.Filename, Size: header.Size}, part, path); problem != nil {
				return nil, malformed(errors.New(problem.Message))
			}
		}
	}
	return params, nil
}
