"""Word forms that no suffix rule reaches."""


def _pairs(text: str) -> dict[str, str]:
    return dict(pair.split(":") for pair in text.split())


PLURALS = _pairs("""
    mice:mouse lice:louse geese:goose teeth:tooth feet:foot children:child men:man women:woman calves:calf
    larvae:larva testes:testis ova:ovum sera:serum foci:focus loci:locus fungi:fungus villi:villus cilia:cilium
    uteri:uterus thymi:thymus gyri:gyrus sulci:sulcus nevi:nevus naevi:nevus cocci:coccus ostia:ostium
    atria:atrium septa:septum crura:crus genera:genus corpora:corpus viscera:viscus femora:femur taxa:taxon
    cortices:cortex matrices:matrix apices:apex helices:helix varices:varix appendices:appendix calyces:calyx
    cervices:cervix meninges:meninx phalanges:phalanx foramina:foramen lumina:lumen stomata:stoma
    epididymides:epididymis irides:iris axes:axis lenses:lens gases:gas pancreata:pancreas
    mitochondria:mitochondrion nuclei:nucleus bacteria:bacterium ganglia:ganglion flagella:flagellum
    epithelia:epithelium microvilli:microvillus glomeruli:glomerulus alveoli:alveolus bronchi:bronchus
    spermatozoa:spermatozoon metastases:metastasis thrombi:thrombus emboli:embolus bacilli:bacillus
""")

ADJECTIVES = _pairs("""
    renal:kidney hepatic:liver cardiac:heart pulmonary:lung gastric:stomach ocular:eye cutaneous:skin
    dermal:dermis oral:mouth nasal:nose dental:tooth osseous:bone splenic:spleen uterine:uterus ovarian:ovary
    testicular:testis pancreatic:pancreas cortical:cortex muscular:muscle cellular:cell vesicular:vesicle
    ventricular:ventricle follicular:follicle tubular:tubule venous:vein atrial:atrium thoracic:thorax
    abdominal:abdomen pharyngeal:pharynx laryngeal:larynx lingual:tongue femoral:femur facial:face
    skeletal:skeleton cytoskeletal:cytoskeleton cartilaginous:cartilage mesenchymal:mesenchyme ciliary:cilium
    synaptic:synapse apoptotic:apoptosis mitotic:mitosis meiotic:meiosis necrotic:necrosis fibrotic:fibrosis
    thrombotic:thrombosis cirrhotic:cirrhosis psychotic:psychosis atherosclerotic:atherosclerosis
    epileptic:epilepsy asthmatic:asthma psoriatic:psoriasis inflammatory:inflammation metastatic:metastasis
    neoplastic:neoplasm hyperplastic:hyperplasia dysplastic:dysplasia hypoplastic:hypoplasia anemic:anemia
    viral:virus fungal:fungus murine:mouse bovine:cattle porcine:pig ovine:sheep canine:dog feline:cat
    equine:horse avian:bird fetal:fetus larval:larva rectal:rectum anal:anus ileal:ileum cecal:cecum
    biliary:bile colorectal:colorectum articular:joint respiratory:respiration olfactory:olfaction gustatory:taste
    locomotor:locomotion contractile:contraction secretory:secretion migratory:migration circulatory:circulation
    excretory:excretion auditory:hearing cervical:cervix meningeal:meninx phalangeal:phalanx umbilical:umbilicus
    pathogenic:pathogen estrogenic:estrogen androgenic:androgen carcinogenic:carcinogen mitogenic:mitogen
""")
