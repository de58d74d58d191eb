{{template "start"}}
<code code="60685-5" codeSystem="2.16.840.1.113883.6.1"/>
<title>{{html .Name}} Pharmacologic Class Indexing (invented sample)</title>
{{template "identity" .}}
<component><structuredBody>

<component><section>{{template "section" "48779-3"}}
  <subject><identifiedSubstance><identifiedSubstance>
    <code code="{{html .UNII}}" codeSystem="2.16.840.1.113883.4.9"/>
    <name>{{html .Name}}</name>
    <asSpecializedKind><generalizedMaterialKind>
      <code code="{{.ClassCode}}" displayName="{{html .Class}} [EPC]"/>
    </generalizedMaterialKind></asSpecializedKind>
  </identifiedSubstance></identifiedSubstance></subject>
</section></component>

</structuredBody></component>
</document>
