<?xml version="1.0" encoding="UTF-8"?>
<!-- An example in PubMed's layout. It is not a real publication. -->
<PubmedArticleSet>
  <PubmedArticle>
    <MedlineCitation Status="MEDLINE" Owner="NLM">
      <PMID Version="1">900000001</PMID>
      <Article PubModel="Electronic">
        <ArticleTitle>Olaparib in <i>BRCA1</i>-deficient breast cancer.</ArticleTitle>
        <Abstract>
          <AbstractText Label="BACKGROUND">Mutations in <i>BRCA1</i> impair DNA repair and cause breast cancer in humans.</AbstractText>
          <AbstractText Label="RESULTS">Olaparib and cisplatin induced apoptosis in MCF-7 cells. In mice, macrophages in the liver released less TNF-α.</AbstractText>
        </Abstract>
        <Language>eng</Language>
      </Article>
    </MedlineCitation>
  </PubmedArticle>
</PubmedArticleSet>
