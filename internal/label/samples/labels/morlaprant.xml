{{template "start"}}
<code code="34391-3" codeSystem="2.16.840.1.113883.6.1"/>
<title>DORVEXA (morlaprant) injection, for subcutaneous use<br/>INVENTED SAMPLE. This is not a real medicine.</title>
{{template "identity" .}}
<component><structuredBody>

<component><section>{{template "section" "48780-1"}}
  <subject><manufacturedProduct>
    <manufacturedProduct>
      <code code="{{.NDC}}" codeSystem="2.16.840.1.113883.6.69"/>
      <name>Dorvexa</name>
      <formCode displayName="INJECTION, SOLUTION"/>
      <asEntityWithGeneric><genericMedicine><name>morlaprant</name></genericMedicine></asEntityWithGeneric>
      <ingredient classCode="ACTIB">
        <quantity><numerator value="75" unit="mg"/><denominator value="1" unit="mL"/></quantity>
        <ingredientSubstance>
          <code code="ZZ00000002"/><name>MORLAPRANT</name>
          <activeMoiety><activeMoiety><code code="ZZ00000002"/><name>MORLAPRANT</name></activeMoiety></activeMoiety>
        </ingredientSubstance>
      </ingredient>
      <ingredient classCode="IACT"><ingredientSubstance><name>WATER</name></ingredientSubstance></ingredient>
      <asContent><containerPackagedProduct><code code="{{.NDC}}-30"/></containerPackagedProduct></asContent>
    </manufacturedProduct>
    <subjectOf><approval><id extension="NDA000003"/><code displayName="NDA"/></approval></subjectOf>
    <consumedIn><substanceAdministration><routeCode displayName="SUBCUTANEOUS"/></substanceAdministration></consumedIn>
  </manufacturedProduct></subject>
</section></component>

<component><section>{{template "section" "34067-9"}}
  <title>1 INDICATIONS AND USAGE</title>
  <text>
    <paragraph>DORVEXA is a zeta receptor antagonist indicated for chronic zeta-mediated arthritis in adults and in children who weigh 30 kg or more.</paragraph>
  </text>
</section></component>

<component><section>{{template "section" "34068-7"}}
  <title>2 DOSAGE AND ADMINISTRATION</title>
  <text>
    <paragraph><content styleCode="bold">Adults</content></paragraph>
    <paragraph>The recommended dosage is 150 mg injected under the skin every 2 weeks.</paragraph>
    <paragraph><content styleCode="bold">Pediatric Patients</content></paragraph>
    <paragraph>The recommended dosage is 75 mg injected under the skin every 2 weeks.</paragraph>
  </text>
  <excerpt><highlight><text>
    <paragraph>Adults: 150 mg every 2 weeks. Children: 75 mg every 2 weeks. (2)</paragraph>
  </text></highlight></excerpt>
</section></component>

<component><section>{{template "section" "34070-3"}}
  <title>4 CONTRAINDICATIONS</title>
  <text>
    <paragraph>DORVEXA is contraindicated in patients with active tuberculosis or a history of angioedema with any zeta receptor antagonist.</paragraph>
  </text>
</section></component>

<component><section>{{template "section" "43685-7"}}
  <title>5 WARNINGS AND PRECAUTIONS</title>
<component><section>{{template "section" "42229-5"}}
  <title>5.1 Serious Infections</title>
  <text>
    <paragraph>Serious infections have occurred with DORVEXA. Test for tuberculosis before the first dose.</paragraph>
  </text>
</section></component>
<component><section>{{template "section" "42229-5"}}
  <title>5.2 Liver Enzyme Elevations</title>
  <text>
    <paragraph>ALT rose above 3 times the upper limit of normal in 2% of patients. Measure ALT after 3 months of treatment.</paragraph>
  </text>
</section></component>
</section></component>

<component><section>{{template "section" "34084-4"}}
  <title>6 ADVERSE REACTIONS</title>
  <text>
    <paragraph>The most common adverse reactions were injection site pain (17%), colds (11%) and headache (7%).</paragraph>
  </text>
</section></component>

<component><section>{{template "section" "43684-0"}}
  <title>8 USE IN SPECIFIC POPULATIONS</title>
<component><section>{{template "section" "42228-7"}}
  <title>8.1 Pregnancy</title>
  <text>
    <paragraph>DORVEXA has not been studied in pregnant women.</paragraph>
  </text>
</section></component>
</section></component>

<component><section>{{template "section" "34090-1"}}
  <title>12 CLINICAL PHARMACOLOGY</title>
<component><section>{{template "section" "43682-4"}}
  <title>12.3 Pharmacokinetics</title>
  <text>
    <paragraph>The elimination half-life of morlaprant is about 11 days.</paragraph>
  </text>
</section></component>
</section></component>

<component><section>{{template "section" "34069-5"}}
  <title>16 HOW SUPPLIED/STORAGE AND HANDLING</title>
  <text>
    <paragraph>Keep the syringes refrigerated at 2°C to 8°C (36°F to 46°F). Discard a syringe that has been frozen.</paragraph>
  </text>
</section></component>

<component><section>{{template "section" "51945-4"}}
  <title>PRINCIPAL DISPLAY PANEL</title>
  <text>
    <paragraph>NDC {{.NDC}}-30<br/>DORVEXA 75 mg/mL<br/>Rx only</paragraph>
    <paragraph>INVENTED SAMPLE. This is not a real medicine.</paragraph>
  </text>
</section></component>

</structuredBody></component>
</document>
