{{template "start"}}
<code code="34391-3" codeSystem="2.16.840.1.113883.6.1"/>
<title>{{.Name}} tablets, for oral use<br/>INVENTED SAMPLE. This is not a real medicine.</title>
{{template "identity" .}}
<component><structuredBody>

<component><section>{{template "section" "48780-1"}}
  <subject><manufacturedProduct>
    <manufacturedProduct>
      <code code="{{.NDC}}" codeSystem="2.16.840.1.113883.6.69"/>
      <name>{{.Product}}</name>
      <formCode displayName="TABLET, FILM COATED"/>
      <asEntityWithGeneric><genericMedicine><name>zelvaprant</name></genericMedicine></asEntityWithGeneric>
      <ingredient classCode="ACTIB">
        <quantity><numerator value="10" unit="mg"/><denominator value="1" unit="1"/></quantity>
        <ingredientSubstance>
          <code code="ZZ00000001"/><name>ZELVAPRANT</name>
          <activeMoiety><activeMoiety><code code="ZZ00000001"/><name>ZELVAPRANT</name></activeMoiety></activeMoiety>
        </ingredientSubstance>
      </ingredient>
      <ingredient classCode="IACT"><ingredientSubstance><name>LACTOSE MONOHYDRATE</name></ingredientSubstance></ingredient>
      <asContent><containerPackagedProduct><code code="{{.NDC}}-30"/></containerPackagedProduct></asContent>
{{- if ge .Version 3}}
      <asContent><containerPackagedProduct><code code="{{.NDC}}-90"/></containerPackagedProduct></asContent>
{{- end}}
    </manufacturedProduct>
    <subjectOf><approval><id extension="{{.Application}}"/><code displayName="{{.Category}}"/></approval></subjectOf>
    <consumedIn><substanceAdministration><routeCode displayName="ORAL"/></substanceAdministration></consumedIn>
  </manufacturedProduct></subject>
</section></component>

<component><section>{{template "section" "34066-1"}}
  <title>WARNING: LIVER INJURY</title>
  <text>
    <paragraph><content styleCode="bold">{{.Name}} can cause severe liver injury, which may be fatal. Measure ALT and bilirubin before the first dose and monthly for the first 6 months. Stop {{.Name}} if ALT exceeds 5 times the upper limit of normal</content> <content styleCode="italics">[see Warnings and Precautions (5.1)]</content>.</paragraph>
  </text>
  <excerpt><highlight><text>
    <paragraph>Severe liver injury can occur. Test liver function before and during treatment. (5.1)</paragraph>
  </text></highlight></excerpt>
</section></component>

{{- if ge .Version 2}}
<component><section>{{template "section" "43683-2"}}
  <excerpt><highlight><text>
    <paragraph>Dosage and Administration (2.2) 3/2025</paragraph>
    <paragraph>Warnings and Precautions (5.3) 3/2025</paragraph>
  </text></highlight></excerpt>
</section></component>
{{- end}}

<component><section>{{template "section" "34067-9"}}
  <title>1 INDICATIONS AND USAGE</title>
  <text>
    <paragraph>{{.Name}} is indicated for the treatment of chronic zeta-mediated arthritis in adults.</paragraph>
    <paragraph><content styleCode="underline">Limitations of Use</content></paragraph>
    <paragraph>{{.Name}} is not recommended for the relief of acute flares.</paragraph>
  </text>
  <excerpt><highlight><text>
    <paragraph>{{.Name}} is a zeta receptor antagonist for chronic zeta-mediated arthritis in adults. (1)</paragraph>
  </text></highlight></excerpt>
</section></component>

<component><section>{{template "section" "34068-7"}}
  <title>2 DOSAGE AND ADMINISTRATION</title>
  <excerpt><highlight><text>
    <paragraph>Start with 20 mg once daily. The maximum is 40 mg once daily. (2.1)</paragraph>
  </text></highlight></excerpt>
<component><section>{{template "section" "42229-5"}}
  <title>2.1 Recommended Dosage</title>
  <text>
    <paragraph>The recommended starting dosage of {{.Name}} is 20 mg orally once daily, with or without food. After 4 weeks the dosage may be increased to a maximum of 40 mg once daily.</paragraph>
    <paragraph>Swallow the tablets whole. If a dose is missed by more than 12 hours, skip it and take the next dose at the usual time.</paragraph>
  </text>
</section></component>
<component><section>{{template "section" "42229-5"}}
  <title>2.2 Dosage in Renal Impairment</title>
  <text>
    <paragraph>Adjust the dosage to kidney function as shown in Table 1.</paragraph>
    <table>
      <caption>Table 1: Recommended Dosage in Renal Impairment</caption>
      <thead><tr><th>Renal impairment</th><th>Creatinine clearance (mL/min)<footnote ID="crcl">Estimated from actual body weight.</footnote></th><th>Recommended dosage</th></tr></thead>
      <tbody>
        <tr><td>Mild</td><td>60 to 89</td><td>20 mg once daily</td></tr>
        <tr><td>Moderate</td><td>30 to 59</td><td>10 mg once daily</td></tr>
        <tr><td>Severe</td><td>15 to 29</td><td>{{if ge .Version 2}}5{{else}}10{{end}} mg every other day<footnote ID="dialysis">Not studied in patients on dialysis.</footnote></td></tr>
      </tbody>
    </table>
  </text>
</section></component>
</section></component>

<component><section>{{template "section" "43678-2"}}
  <title>3 DOSAGE FORMS AND STRENGTHS</title>
  <text>
    <paragraph>Tablets: 10 mg, pale green, oval and scored.</paragraph>
  </text>
</section></component>

<component><section>{{template "section" "34070-3"}}
  <title>4 CONTRAINDICATIONS</title>
  <text>
    <paragraph>{{.Name}} is contraindicated in patients with:</paragraph>
    <list listType="unordered">
      <item>severe hepatic impairment <content styleCode="italics">[see Warnings and Precautions (5.1)]</content></item>
      <item>a history of angioedema with any zeta receptor antagonist</item>
      <item>concomitant use of fictoconazole</item>
    </list>
  </text>
  <excerpt><highlight><text>
    <paragraph>Severe hepatic impairment, earlier angioedema with this class, or use with fictoconazole. (4)</paragraph>
  </text></highlight></excerpt>
</section></component>

<component><section>{{template "section" "43685-7"}}
  <title>5 WARNINGS AND PRECAUTIONS</title>
  <excerpt><highlight><text>
    <list listType="unordered">
      <item>Liver injury: Test liver function monthly for 6 months. (5.1)</item>
      <item>Neutropenia: Check blood counts every 3 months. (5.2)</item>
    </list>
  </text></highlight></excerpt>
<component><section>{{template "section" "42229-5"}}
  <title>5.1 Liver Injury</title>
  <text>
    <paragraph>Liver failure has occurred in patients taking {{.Name}}, most often in the first 6 months. Tell patients to report dark urine, jaundice or unusual tiredness at once.</paragraph>
  </text>
</section></component>
<component><section>{{template "section" "42229-5"}}
  <title>5.2 Neutropenia</title>
  <text>
    <paragraph>Check blood counts before treatment and every 3 months. Interrupt {{.Name}} if the neutrophil count falls below 1 x 10<sup>9</sup>/L.</paragraph>
  </text>
</section></component>
{{- if ge .Version 2}}
<component><section>{{template "section" "42229-5"}}
  <title>5.3 Pancreatitis</title>
  <text>
    <paragraph>Acute pancreatitis, including fatal cases, has been reported with {{.Name}}. Discontinue {{.Name}} if pancreatitis is suspected, and do not restart it.</paragraph>
  </text>
</section></component>
{{- end}}
</section></component>

<component><section>{{template "section" "34084-4"}}
  <title>6 ADVERSE REACTIONS</title>
  <excerpt><highlight><text>
    <paragraph>The most common adverse reactions are headache, nausea and dizziness. (6.1)</paragraph>
  </text></highlight></excerpt>
<component><section>{{template "section" "90374-0"}}
  <title>6.1 Clinical Trials Experience</title>
  <text>
    <paragraph>The most common adverse reactions were headache, nausea{{if ge .Version 3}},{{else}}{{end}} and dizziness.</paragraph>
    <table>
      <caption>Table 2: Adverse Reactions in a 24-Week Trial</caption>
      <thead><tr><th>Adverse reaction</th><th>{{.Name}} 20 mg (N=412)</th><th>Placebo (N=405)</th></tr></thead>
      <tbody>
        <tr><td>Headache</td><td>14%</td><td>8%</td></tr>
        <tr><td>Nausea</td><td>9%</td><td>4%</td></tr>
        <tr><td>Dizziness</td><td>6%</td><td>2%</td></tr>
        <tr><td>Rash</td><td>3%</td><td>1%</td></tr>
      </tbody>
    </table>
  </text>
</section></component>
</section></component>

<component><section>{{template "section" "34073-7"}}
  <title>7 DRUG INTERACTIONS</title>
  <text>
    <paragraph><content styleCode="italics">Fictoconazole:</content> Fictoconazole raises zelvaprant exposure sevenfold. Do not use them together.</paragraph>
    <paragraph><content styleCode="italics">Antacids:</content> Antacids reduce the absorption of zelvaprant. Take {{.Name}} at least 2 hours before an antacid.</paragraph>
  </text>
</section></component>

<component><section>{{template "section" "43684-0"}}
  <title>8 USE IN SPECIFIC POPULATIONS</title>
<component><section>{{template "section" "42228-7"}}
  <title>8.1 Pregnancy</title>
  <text>
    <paragraph>{{.Name}} may cause fetal harm. Advise effective contraception during treatment and for 3 weeks after the last dose.</paragraph>
  </text>
</section></component>
<component><section>{{template "section" "34081-0"}}
  <title>8.4 Pediatric Use</title>
  <text>
    <paragraph>{{.Name}} has not been studied in patients under 18 years of age.</paragraph>
  </text>
</section></component>
<component><section>{{template "section" "34082-8"}}
  <title>8.5 Geriatric Use</title>
  <text>
    <paragraph>Dizziness was twice as frequent in patients <content styleCode="underline">&gt;</content>75 years of age as in younger patients.</paragraph>
  </text>
</section></component>
</section></component>

<component><section>{{template "section" "34088-5"}}
  <title>10 OVERDOSAGE</title>
  <text>
    <paragraph>There is no antidote for zelvaprant. Monitor liver function for 7 days after an overdose.</paragraph>
  </text>
</section></component>

<component><section>{{template "section" "34090-1"}}
  <title>12 CLINICAL PHARMACOLOGY</title>
<component><section>{{template "section" "43679-0"}}
  <title>12.1 Mechanism of Action</title>
  <text>
    <paragraph>Zelvaprant blocks the zeta receptor on the cells that line the joints.</paragraph>
  </text>
</section></component>
<component><section>{{template "section" "43682-4"}}
  <title>12.3 Pharmacokinetics</title>
  <text>
    <paragraph>Zelvaprant reaches C<sub>max</sub> 2 hours after a dose. Its elimination half-life is about 19 hours.</paragraph>
  </text>
</section></component>
</section></component>

<component><section>{{template "section" "34069-5"}}
  <title>16 HOW SUPPLIED/STORAGE AND HANDLING</title>
  <text>
    <paragraph>{{.Name}} 10 mg tablets are supplied as follows:</paragraph>
    <list listType="unordered">
      <item>Bottles of 30: NDC {{.NDC}}-30</item>
{{- if ge .Version 3}}
      <item>Bottles of 90: NDC {{.NDC}}-90</item>
{{- end}}
    </list>
    <paragraph>Store at 20°C to 25°C (68°F to 77°F) in the original bottle.</paragraph>
    <paragraph>Manufactured by {{.Labeler}}, {{if ge .Version 3}}22 Placeholder Avenue{{else}}1 Example Street{{end}}, Nowhere, ZZ 00000</paragraph>
  </text>
</section></component>

<component><section>{{template "section" "51945-4"}}
  <title>PRINCIPAL DISPLAY PANEL</title>
  <text>
    <paragraph>NDC {{.NDC}}-30<br/>{{.Name}} 10 mg<br/>30 Tablets<br/>Rx only</paragraph>
    <paragraph>INVENTED SAMPLE. This is not a real medicine.</paragraph>
  </text>
</section></component>

</structuredBody></component>
</document>
