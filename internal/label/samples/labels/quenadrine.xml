{{template "start"}}
<code code="34390-5" codeSystem="2.16.840.1.113883.6.1"/>
<title>Sniffex Drug Facts<br/>INVENTED SAMPLE. This is not a real medicine.</title>
{{template "identity" .}}
<component><structuredBody>

<component><section>{{template "section" "48780-1"}}
  <subject><manufacturedProduct>
    <manufacturedProduct>
      <code code="{{.NDC}}" codeSystem="2.16.840.1.113883.6.69"/>
      <name>Sniffex</name>
      <formCode displayName="TABLET"/>
      <asEntityWithGeneric><genericMedicine><name>quenadrine</name></genericMedicine></asEntityWithGeneric>
      <ingredient classCode="ACTIB">
        <quantity><numerator value="15" unit="mg"/><denominator value="1" unit="1"/></quantity>
        <ingredientSubstance>
          <code code="ZZ00000003"/><name>QUENADRINE</name>
          <activeMoiety><activeMoiety><code code="ZZ00000003"/><name>QUENADRINE</name></activeMoiety></activeMoiety>
        </ingredientSubstance>
      </ingredient>
      <ingredient classCode="IACT"><ingredientSubstance><name>LACTOSE MONOHYDRATE</name></ingredientSubstance></ingredient>
      <asContent><containerPackagedProduct><code code="{{.NDC}}-30"/></containerPackagedProduct></asContent>
    </manufacturedProduct>
    <subjectOf><approval><id extension="M000"/><code displayName="OTC MONOGRAPH DRUG"/></approval></subjectOf>
    <consumedIn><substanceAdministration><routeCode displayName="ORAL"/></substanceAdministration></consumedIn>
  </manufacturedProduct></subject>
</section></component>

<component><section>{{template "section" "55106-9"}}
  <title>Active ingredient (in each tablet)</title>
  <text>
    <paragraph>Quenadrine 15 mg</paragraph>
  </text>
</section></component>

<component><section>{{template "section" "55105-1"}}
  <title>Purpose</title>
  <text>
    <paragraph>Sneeze reliever</paragraph>
  </text>
</section></component>

<component><section>{{template "section" "34067-9"}}
  <title>Uses</title>
  <text>
    <paragraph>for short-term relief of these signs of a dust allergy:</paragraph>
    <list listType="unordered">
      <item>fits of sneezing</item>
      <item>a tickling nose</item>
    </list>
  </text>
</section></component>

<component><section>{{template "section" "34071-1"}}
  <title>Warnings</title>
  <text>
    <paragraph><content styleCode="bold">Sleepiness warning:</content> This product can make you sleepy. Do not drive for 6 hours after a dose.</paragraph>
  </text>
<component><section>{{template "section" "50570-1"}}
  <title>Do not use</title>
  <text>
    <list listType="unordered">
      <item>together with a sleeping pill</item>
      <item>if quenadrine has ever given you a rash</item>
    </list>
  </text>
</section></component>
<component><section>{{template "section" "50569-3"}}
  <title>Ask a doctor before use if you have</title>
  <text>
    <list listType="unordered">
      <item>raised pressure in the eye</item>
      <item>a weak heart</item>
    </list>
  </text>
</section></component>
<component><section>{{template "section" "50566-9"}}
  <title>Stop use and ask a doctor if</title>
  <text>
    <list listType="unordered">
      <item>your pulse races</item>
      <item>you still sneeze after 5 days</item>
    </list>
  </text>
</section></component>
<component><section>{{template "section" "50565-1"}}
  <text>
    <paragraph><content styleCode="bold">Store where children cannot reach it.</content> After an overdose, call a poison center at once.</paragraph>
  </text>
</section></component>
</section></component>

<component><section>{{template "section" "34068-7"}}
  <title>Directions</title>
  <text>
    <list listType="unordered">
      <item>take no more than 3 doses in 24 hours</item>
    </list>
    <table>
      <tbody>
        <tr><td>adults and children from 12 years</td><td>2 tablets every 8 hours</td></tr>
        <tr><td>children 6 to 11 years</td><td>1 tablet every 8 hours</td></tr>
        <tr><td>children under 6 years</td><td>do not use</td></tr>
      </tbody>
    </table>
  </text>
</section></component>

<component><section>{{template "section" "51727-6"}}
  <title>Inactive ingredients</title>
  <text>
    <paragraph>lactose monohydrate</paragraph>
  </text>
</section></component>

<component><section>{{template "section" "51945-4"}}
  <title>Principal display panel</title>
  <text>
    <paragraph>NDC {{.NDC}}-30<br/>Sniffex<br/>30 Tablets</paragraph>
    <paragraph>INVENTED SAMPLE. This is not a real medicine.</paragraph>
  </text>
</section></component>

</structuredBody></component>
</document>
