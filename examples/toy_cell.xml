<?xml version="1.0" encoding="UTF-8"?>
<!-- An invented cell that grows on glucose, by respiration or fermentation. -->
<sbml xmlns="http://www.sbml.org/sbml/level3/version1/core" xmlns:fbc="http://www.sbml.org/sbml/level3/version1/fbc/version2" xmlns:groups="http://www.sbml.org/sbml/level3/version1/groups/version1" groups:required="false" level="3" version="1" fbc:required="false">
  <model id="toy_cell" fbc:strict="true">
    <listOfCompartments>
      <compartment id="c" name="cytosol" constant="true"/>
      <compartment id="e" name="medium" constant="true"/>
    </listOfCompartments>
    <listOfSpecies>
      <species id="M_glc_e" name="glucose" compartment="e" hasOnlySubstanceUnits="false" boundaryCondition="false" constant="false"/>
      <species id="M_o2_e" name="oxygen" compartment="e" hasOnlySubstanceUnits="false" boundaryCondition="false" constant="false"/>
      <species id="M_nh4_e" name="ammonium" compartment="e" hasOnlySubstanceUnits="false" boundaryCondition="false" constant="false"/>
      <species id="M_co2_e" name="carbon dioxide" compartment="e" hasOnlySubstanceUnits="false" boundaryCondition="false" constant="false"/>
      <species id="M_lac_e" name="lactate" compartment="e" hasOnlySubstanceUnits="false" boundaryCondition="false" constant="false"/>
      <species id="M_ac_e" name="acetate" compartment="e" hasOnlySubstanceUnits="false" boundaryCondition="false" constant="false"/>
      <species id="M_glc_c" name="glucose" compartment="c" hasOnlySubstanceUnits="false" boundaryCondition="false" constant="false"/>
      <species id="M_o2_c" name="oxygen" compartment="c" hasOnlySubstanceUnits="false" boundaryCondition="false" constant="false"/>
      <species id="M_nh4_c" name="ammonium" compartment="c" hasOnlySubstanceUnits="false" boundaryCondition="false" constant="false"/>
      <species id="M_co2_c" name="carbon dioxide" compartment="c" hasOnlySubstanceUnits="false" boundaryCondition="false" constant="false"/>
      <species id="M_lac_c" name="lactate" compartment="c" hasOnlySubstanceUnits="false" boundaryCondition="false" constant="false"/>
      <species id="M_ac_c" name="acetate" compartment="c" hasOnlySubstanceUnits="false" boundaryCondition="false" constant="false"/>
      <species id="M_pyr_c" name="pyruvate" compartment="c" hasOnlySubstanceUnits="false" boundaryCondition="false" constant="false"/>
      <species id="M_atp_c" name="ATP" compartment="c" hasOnlySubstanceUnits="false" boundaryCondition="false" constant="false"/>
      <species id="M_nadh_c" name="NADH" compartment="c" hasOnlySubstanceUnits="false" boundaryCondition="false" constant="false"/>
      <species id="M_accoa_c" name="acetyl-CoA" compartment="c" hasOnlySubstanceUnits="false" boundaryCondition="false" constant="false"/>
      <species id="M_aa_c" name="amino acids" compartment="c" hasOnlySubstanceUnits="false" boundaryCondition="false" constant="false"/>
    </listOfSpecies>
    <listOfParameters>
      <parameter id="minus_1000" value="-1000" constant="true"/>
      <parameter id="minus_15" value="-15" constant="true"/>
      <parameter id="minus_10" value="-10" constant="true"/>
      <parameter id="minus_5" value="-5" constant="true"/>
      <parameter id="zero" value="0" constant="true"/>
      <parameter id="plus_4" value="4" constant="true"/>
      <parameter id="plus_5" value="5" constant="true"/>
      <parameter id="plus_1000" value="1000" constant="true"/>
    </listOfParameters>
    <listOfReactions>
      <reaction id="R_EX_glc_e" name="Glucose exchange" reversible="true" fast="false" fbc:lowerFluxBound="minus_10" fbc:upperFluxBound="zero">
        <listOfReactants>
          <speciesReference species="M_glc_e" stoichiometry="1" constant="true"/>
        </listOfReactants>
      </reaction>
      <reaction id="R_EX_o2_e" name="Oxygen exchange" reversible="true" fast="false" fbc:lowerFluxBound="minus_15" fbc:upperFluxBound="zero">
        <listOfReactants>
          <speciesReference species="M_o2_e" stoichiometry="1" constant="true"/>
        </listOfReactants>
      </reaction>
      <reaction id="R_EX_nh4_e" name="Ammonium exchange" reversible="true" fast="false" fbc:lowerFluxBound="minus_5" fbc:upperFluxBound="zero">
        <listOfReactants>
          <speciesReference species="M_nh4_e" stoichiometry="1" constant="true"/>
        </listOfReactants>
      </reaction>
      <reaction id="R_EX_co2_e" name="Carbon dioxide exchange" reversible="false" fast="false" fbc:lowerFluxBound="zero" fbc:upperFluxBound="plus_1000">
        <listOfReactants>
          <speciesReference species="M_co2_e" stoichiometry="1" constant="true"/>
        </listOfReactants>
      </reaction>
      <reaction id="R_EX_lac_e" name="Lactate exchange" reversible="false" fast="false" fbc:lowerFluxBound="zero" fbc:upperFluxBound="plus_1000">
        <listOfReactants>
          <speciesReference species="M_lac_e" stoichiometry="1" constant="true"/>
        </listOfReactants>
      </reaction>
      <reaction id="R_EX_ac_e" name="Acetate exchange" reversible="false" fast="false" fbc:lowerFluxBound="zero" fbc:upperFluxBound="plus_1000">
        <listOfReactants>
          <speciesReference species="M_ac_e" stoichiometry="1" constant="true"/>
        </listOfReactants>
      </reaction>
      <reaction id="R_GLCt" name="Glucose uptake" reversible="false" fast="false" fbc:lowerFluxBound="zero" fbc:upperFluxBound="plus_1000">
        <listOfReactants>
          <speciesReference species="M_glc_e" stoichiometry="1" constant="true"/>
        </listOfReactants>
        <listOfProducts>
          <speciesReference species="M_glc_c" stoichiometry="1" constant="true"/>
        </listOfProducts>
        <fbc:geneProductAssociation>
          <fbc:or>
            <fbc:geneProductRef fbc:geneProduct="G_uptA"/>
            <fbc:geneProductRef fbc:geneProduct="G_uptB"/>
          </fbc:or>
        </fbc:geneProductAssociation>
      </reaction>
      <reaction id="R_O2t" name="Oxygen diffusion" reversible="true" fast="false" fbc:lowerFluxBound="minus_1000" fbc:upperFluxBound="plus_1000">
        <listOfReactants>
          <speciesReference species="M_o2_e" stoichiometry="1" constant="true"/>
        </listOfReactants>
        <listOfProducts>
          <speciesReference species="M_o2_c" stoichiometry="1" constant="true"/>
        </listOfProducts>
      </reaction>
      <reaction id="R_NH4t" name="Ammonium uptake" reversible="false" fast="false" fbc:lowerFluxBound="zero" fbc:upperFluxBound="plus_1000">
        <listOfReactants>
          <speciesReference species="M_nh4_e" stoichiometry="1" constant="true"/>
        </listOfReactants>
        <listOfProducts>
          <speciesReference species="M_nh4_c" stoichiometry="1" constant="true"/>
        </listOfProducts>
        <fbc:geneProductAssociation>
          <fbc:geneProductRef fbc:geneProduct="G_nitT"/>
        </fbc:geneProductAssociation>
      </reaction>
      <reaction id="R_CO2t" name="Carbon dioxide diffusion" reversible="true" fast="false" fbc:lowerFluxBound="minus_1000" fbc:upperFluxBound="plus_1000">
        <listOfReactants>
          <speciesReference species="M_co2_c" stoichiometry="1" constant="true"/>
        </listOfReactants>
        <listOfProducts>
          <speciesReference species="M_co2_e" stoichiometry="1" constant="true"/>
        </listOfProducts>
      </reaction>
      <reaction id="R_LACt" name="Lactate export" reversible="false" fast="false" fbc:lowerFluxBound="zero" fbc:upperFluxBound="plus_1000">
        <listOfReactants>
          <speciesReference species="M_lac_c" stoichiometry="1" constant="true"/>
        </listOfReactants>
        <listOfProducts>
          <speciesReference species="M_lac_e" stoichiometry="1" constant="true"/>
        </listOfProducts>
        <fbc:geneProductAssociation>
          <fbc:geneProductRef fbc:geneProduct="G_expA"/>
        </fbc:geneProductAssociation>
      </reaction>
      <reaction id="R_ACt" name="Acetate export" reversible="false" fast="false" fbc:lowerFluxBound="zero" fbc:upperFluxBound="plus_1000">
        <listOfReactants>
          <speciesReference species="M_ac_c" stoichiometry="1" constant="true"/>
        </listOfReactants>
        <listOfProducts>
          <speciesReference species="M_ac_e" stoichiometry="1" constant="true"/>
        </listOfProducts>
        <fbc:geneProductAssociation>
          <fbc:geneProductRef fbc:geneProduct="G_expA"/>
        </fbc:geneProductAssociation>
      </reaction>
      <reaction id="R_GLYC" name="Glycolysis" reversible="false" fast="false" fbc:lowerFluxBound="zero" fbc:upperFluxBound="plus_1000">
        <listOfReactants>
          <speciesReference species="M_glc_c" stoichiometry="1" constant="true"/>
        </listOfReactants>
        <listOfProducts>
          <speciesReference species="M_pyr_c" stoichiometry="2" constant="true"/>
          <speciesReference species="M_atp_c" stoichiometry="2" constant="true"/>
          <speciesReference species="M_nadh_c" stoichiometry="2" constant="true"/>
        </listOfProducts>
        <fbc:geneProductAssociation>
          <fbc:and>
            <fbc:geneProductRef fbc:geneProduct="G_glyA"/>
            <fbc:geneProductRef fbc:geneProduct="G_glyB"/>
          </fbc:and>
        </fbc:geneProductAssociation>
      </reaction>
      <reaction id="R_SHUNT" name="Low-yield glycolysis" reversible="false" fast="false" fbc:lowerFluxBound="zero" fbc:upperFluxBound="plus_4">
        <listOfReactants>
          <speciesReference species="M_glc_c" stoichiometry="1" constant="true"/>
        </listOfReactants>
        <listOfProducts>
          <speciesReference species="M_pyr_c" stoichiometry="2" constant="true"/>
          <speciesReference species="M_atp_c" stoichiometry="1" constant="true"/>
          <speciesReference species="M_nadh_c" stoichiometry="2" constant="true"/>
        </listOfProducts>
        <fbc:geneProductAssociation>
          <fbc:geneProductRef fbc:geneProduct="G_shuA"/>
        </fbc:geneProductAssociation>
      </reaction>
      <reaction id="R_LDH" name="Lactate fermentation" reversible="false" fast="false" fbc:lowerFluxBound="zero" fbc:upperFluxBound="plus_1000">
        <listOfReactants>
          <speciesReference species="M_pyr_c" stoichiometry="1" constant="true"/>
          <speciesReference species="M_nadh_c" stoichiometry="1" constant="true"/>
        </listOfReactants>
        <listOfProducts>
          <speciesReference species="M_lac_c" stoichiometry="1" constant="true"/>
        </listOfProducts>
        <fbc:geneProductAssociation>
          <fbc:geneProductRef fbc:geneProduct="G_ferA"/>
        </fbc:geneProductAssociation>
      </reaction>
      <reaction id="R_PDH" name="Pyruvate oxidation" reversible="false" fast="false" fbc:lowerFluxBound="zero" fbc:upperFluxBound="plus_1000">
        <listOfReactants>
          <speciesReference species="M_pyr_c" stoichiometry="1" constant="true"/>
        </listOfReactants>
        <listOfProducts>
          <speciesReference species="M_accoa_c" stoichiometry="1" constant="true"/>
          <speciesReference species="M_co2_c" stoichiometry="1" constant="true"/>
          <speciesReference species="M_nadh_c" stoichiometry="1" constant="true"/>
        </listOfProducts>
        <fbc:geneProductAssociation>
          <fbc:or>
            <fbc:and>
              <fbc:geneProductRef fbc:geneProduct="G_pyrA"/>
              <fbc:geneProductRef fbc:geneProduct="G_pyrB"/>
            </fbc:and>
            <fbc:geneProductRef fbc:geneProduct="G_pyrC"/>
          </fbc:or>
        </fbc:geneProductAssociation>
      </reaction>
      <reaction id="R_ACK" name="Acetate overflow" reversible="false" fast="false" fbc:lowerFluxBound="zero" fbc:upperFluxBound="plus_1000">
        <listOfReactants>
          <speciesReference species="M_accoa_c" stoichiometry="1" constant="true"/>
        </listOfReactants>
        <listOfProducts>
          <speciesReference species="M_ac_c" stoichiometry="1" constant="true"/>
          <speciesReference species="M_atp_c" stoichiometry="1" constant="true"/>
        </listOfProducts>
        <fbc:geneProductAssociation>
          <fbc:geneProductRef fbc:geneProduct="G_ovfA"/>
        </fbc:geneProductAssociation>
      </reaction>
      <reaction id="R_TCA" name="Citric acid cycle" reversible="false" fast="false" fbc:lowerFluxBound="zero" fbc:upperFluxBound="plus_1000">
        <listOfReactants>
          <speciesReference species="M_accoa_c" stoichiometry="1" constant="true"/>
        </listOfReactants>
        <listOfProducts>
          <speciesReference species="M_co2_c" stoichiometry="2" constant="true"/>
          <speciesReference species="M_nadh_c" stoichiometry="4" constant="true"/>
          <speciesReference species="M_atp_c" stoichiometry="1" constant="true"/>
        </listOfProducts>
        <fbc:geneProductAssociation>
          <fbc:and>
            <fbc:geneProductRef fbc:geneProduct="G_cycA"/>
            <fbc:geneProductRef fbc:geneProduct="G_cycB"/>
          </fbc:and>
        </fbc:geneProductAssociation>
      </reaction>
      <reaction id="R_RESP" name="Respiration" reversible="false" fast="false" fbc:lowerFluxBound="zero" fbc:upperFluxBound="plus_1000">
        <listOfReactants>
          <speciesReference species="M_nadh_c" stoichiometry="1" constant="true"/>
          <speciesReference species="M_o2_c" stoichiometry="0.5" constant="true"/>
        </listOfReactants>
        <listOfProducts>
          <speciesReference species="M_atp_c" stoichiometry="2" constant="true"/>
        </listOfProducts>
        <fbc:geneProductAssociation>
          <fbc:and>
            <fbc:geneProductRef fbc:geneProduct="G_resA"/>
            <fbc:geneProductRef fbc:geneProduct="G_resB"/>
          </fbc:and>
        </fbc:geneProductAssociation>
      </reaction>
      <reaction id="R_AAS" name="Amino acid synthesis" reversible="false" fast="false" fbc:lowerFluxBound="zero" fbc:upperFluxBound="plus_1000">
        <listOfReactants>
          <speciesReference species="M_pyr_c" stoichiometry="1" constant="true"/>
          <speciesReference species="M_nh4_c" stoichiometry="1" constant="true"/>
          <speciesReference species="M_nadh_c" stoichiometry="1" constant="true"/>
          <speciesReference species="M_atp_c" stoichiometry="1" constant="true"/>
        </listOfReactants>
        <listOfProducts>
          <speciesReference species="M_aa_c" stoichiometry="1" constant="true"/>
        </listOfProducts>
        <fbc:geneProductAssociation>
          <fbc:geneProductRef fbc:geneProduct="G_synA"/>
        </fbc:geneProductAssociation>
      </reaction>
      <reaction id="R_ATPM" name="Maintenance" reversible="false" fast="false" fbc:lowerFluxBound="plus_5" fbc:upperFluxBound="plus_1000">
        <listOfReactants>
          <speciesReference species="M_atp_c" stoichiometry="1" constant="true"/>
        </listOfReactants>
      </reaction>
      <reaction id="R_BIOMASS" name="Growth" reversible="false" fast="false" fbc:lowerFluxBound="zero" fbc:upperFluxBound="plus_1000">
        <listOfReactants>
          <speciesReference species="M_aa_c" stoichiometry="5" constant="true"/>
          <speciesReference species="M_accoa_c" stoichiometry="3" constant="true"/>
          <speciesReference species="M_glc_c" stoichiometry="1" constant="true"/>
          <speciesReference species="M_atp_c" stoichiometry="40" constant="true"/>
        </listOfReactants>
      </reaction>
    </listOfReactions>
    <fbc:listOfObjectives fbc:activeObjective="growth">
      <fbc:objective fbc:id="growth" fbc:type="maximize">
        <fbc:listOfFluxObjectives>
          <fbc:fluxObjective fbc:reaction="R_BIOMASS" fbc:coefficient="1"/>
        </fbc:listOfFluxObjectives>
      </fbc:objective>
    </fbc:listOfObjectives>
    <fbc:listOfGeneProducts>
      <fbc:geneProduct fbc:id="G_uptA" fbc:label="uptA"/>
      <fbc:geneProduct fbc:id="G_uptB" fbc:label="uptB"/>
      <fbc:geneProduct fbc:id="G_nitT" fbc:label="nitT"/>
      <fbc:geneProduct fbc:id="G_expA" fbc:label="expA"/>
      <fbc:geneProduct fbc:id="G_glyA" fbc:label="glyA"/>
      <fbc:geneProduct fbc:id="G_glyB" fbc:label="glyB"/>
      <fbc:geneProduct fbc:id="G_shuA" fbc:label="shuA"/>
      <fbc:geneProduct fbc:id="G_ferA" fbc:label="ferA"/>
      <fbc:geneProduct fbc:id="G_pyrA" fbc:label="pyrA"/>
      <fbc:geneProduct fbc:id="G_pyrB" fbc:label="pyrB"/>
      <fbc:geneProduct fbc:id="G_pyrC" fbc:label="pyrC"/>
      <fbc:geneProduct fbc:id="G_ovfA" fbc:label="ovfA"/>
      <fbc:geneProduct fbc:id="G_cycA" fbc:label="cycA"/>
      <fbc:geneProduct fbc:id="G_cycB" fbc:label="cycB"/>
      <fbc:geneProduct fbc:id="G_resA" fbc:label="resA"/>
      <fbc:geneProduct fbc:id="G_resB" fbc:label="resB"/>
      <fbc:geneProduct fbc:id="G_synA" fbc:label="synA"/>
    </fbc:listOfGeneProducts>
    <groups:listOfGroups>
      <groups:group groups:id="g1" groups:name="Exchange" groups:kind="partonomy">
        <groups:listOfMembers>
          <groups:member groups:idRef="R_EX_glc_e"/>
          <groups:member groups:idRef="R_EX_o2_e"/>
          <groups:member groups:idRef="R_EX_nh4_e"/>
          <groups:member groups:idRef="R_EX_co2_e"/>
          <groups:member groups:idRef="R_EX_lac_e"/>
          <groups:member groups:idRef="R_EX_ac_e"/>
        </groups:listOfMembers>
      </groups:group>
      <groups:group groups:id="g2" groups:name="Transport" groups:kind="partonomy">
        <groups:listOfMembers>
          <groups:member groups:idRef="R_GLCt"/>
          <groups:member groups:idRef="R_O2t"/>
          <groups:member groups:idRef="R_NH4t"/>
          <groups:member groups:idRef="R_CO2t"/>
          <groups:member groups:idRef="R_LACt"/>
          <groups:member groups:idRef="R_ACt"/>
        </groups:listOfMembers>
      </groups:group>
      <groups:group groups:id="g3" groups:name="Glycolysis" groups:kind="partonomy">
        <groups:listOfMembers>
          <groups:member groups:idRef="R_GLYC"/>
          <groups:member groups:idRef="R_SHUNT"/>
        </groups:listOfMembers>
      </groups:group>
      <groups:group groups:id="g4" groups:name="Fermentation" groups:kind="partonomy">
        <groups:listOfMembers>
          <groups:member groups:idRef="R_LDH"/>
          <groups:member groups:idRef="R_ACK"/>
        </groups:listOfMembers>
      </groups:group>
      <groups:group groups:id="g5" groups:name="Respiration" groups:kind="partonomy">
        <groups:listOfMembers>
          <groups:member groups:idRef="R_PDH"/>
          <groups:member groups:idRef="R_TCA"/>
          <groups:member groups:idRef="R_RESP"/>
        </groups:listOfMembers>
      </groups:group>
      <groups:group groups:id="g6" groups:name="Growth and upkeep" groups:kind="partonomy">
        <groups:listOfMembers>
          <groups:member groups:idRef="R_AAS"/>
          <groups:member groups:idRef="R_ATPM"/>
          <groups:member groups:idRef="R_BIOMASS"/>
        </groups:listOfMembers>
      </groups:group>
    </groups:listOfGroups>
  </model>
</sbml>
