{{define "start"}}<?xml version="1.0" encoding="UTF-8"?>
<!-- INVENTED SAMPLE. The drug, the labeler and every statement are made up. -->
<document xmlns="urn:hl7-org:v3">
<id root="{{id}}"/>{{end}}

{{define "identity"}}<effectiveTime value="{{.Date}}"/>
<setId root="{{.SetID}}"/>
<versionNumber value="{{.Version}}"/>
<author><assignedEntity><representedOrganization><name>{{.Labeler}}</name></representedOrganization></assignedEntity></author>{{end}}

{{define "section"}}<id root="{{id}}"/><code code="{{.}}" codeSystem="2.16.840.1.113883.6.1"/>{{end}}
