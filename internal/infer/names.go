package infer

import (
	"regexp"
	"strings"
)

// This file holds what a column's name suggests. Unless a pattern says otherwise, it is for the name as wordsOf spells it.

const (
	dateWords = `date|datetime|day|time|timestamp|stamp|created|updated|logged|dob|datum|tag|zeit|zeitstempel|fecha|d[ií]a|jour|data|dato|` +
		`дата|время|日付|日期|日時|날짜`
	periodWords  = `week|month|year|period|woche|monat|jahr|semaine|mois|ann[ée]e|temps|semana|mes|a[ñn]o|anno|tiempo|tempo|tijd|tid|год|時刻|時間|时间`
	subjectWords = `patient|subject|subj|participant|speaker|person|individual|respondent|animal|donor|writer|student|customer|client|user|employee|` +
		`patienten|proband|probanden|teilnehmer|kunden?|sujet|paciente|paziente|sujeto|participante|cliente|usuario|пациент|患者|被験者|受试者|顧客|用户`
	numberWords = `id|#|no\.?|nr\.?|nbr|num|number|code|name|key|nummer|n[uú]m[eé]ro|番号|编号`
)

var (
	wordBreak = regexp.MustCompile(`(\p{Ll})(\p{Lu})|[^\pL]+`)

	dateName     = regexp.MustCompile(`^(` + dateWords + `)$|(^| )(date|datetime|timestamp|created|updated|fecha|дата)( |$)|datum$|日付|日期|日$|. (at|on)$`)
	durationName = regexp.MustCompile(`\b(per|ms|s|sec|seconds|lap|run|response|elapsed|to date)\b`)
	unitName     = regexp.MustCompile(`\b([kmg]b|bytes|k?g|[kcm]?m|k?hz|[hk]?pa|k?wh?|usd|eur|gbp)$`)
	placeName    = regexp.MustCompile(`\b(city|town|state|province|country|county|region|district|borough|neighbou?rhood|zip|zipcode|postcode)\b`)
	timeName     = regexp.MustCompile(`(^| )(` + dateWords + `|` + periodWords + `)( (s|ms|sec|min|h|utc))?$|^(t|ts|t (s|ms))$`)
	outcomeName  = regexp.MustCompile(`\b(class|label|target|outcome|result|response|diagnosis|decision|verdict|species|variety|` +
		`surviv(ed|al)|churn(ed)?|exited|attrition|default(ed)?|fraud(ulent)?|spam|died|death|approved|converted|purchased|clicked|readmitted|` +
		`klasse|classe|clase|diagnose|diagn[oó]stico?|ergebnis|r[eé]sultat|resultado|risultato|cible|objetivo)$|^y$`)
	gradeName     = regexp.MustCompile(`\b(category|grade|rating|quality|digit|kind|type|status|state|level|stage|severity|risk|band|segment|activity|action)$`)
	attributeName = regexp.MustCompile(`\b(sex|gender|male|female|smoker|married|geschlecht|raucher|sexe|sexo|fumeur|fumador)\b|^(owns|uses) `)
	amountName    = regexp.MustCompile(`\b(count|counts|cnt|price|cost|amount|quantity|qty|total|sales|age|salary|income|` +
		`anzahl|preis|menge|prix|precio|cantidad|prezzo)$|^(n|num|number|count) `)

	// subjectName matches, as the file spells it, the name of a column that says whom a row describes. Its groups are words such as "id".
	subjectName = regexp.MustCompile(`(?i)^(?:(` + numberWords + `)[-_. ]*)?(?:` + subjectWords + `)[-_. ]*(` + numberWords + `)?$`)
)

// wordsOf spells a column's name as words in lower case: "isFraud" and "is_fraud" are "is fraud".
func wordsOf(name string) string {
	return strings.TrimSpace(strings.ToLower(wordBreak.ReplaceAllString(name, "$1 $2")))
}

func namesOutcome(name string) bool { return outcomeName.MatchString(wordsOf(name)) }

func namesDate(name string) bool {
	words := wordsOf(name)
	return dateName.MatchString(words) && !amountName.MatchString(words) && !durationName.MatchString(words)
}

func namesOtherThanDate(name string) bool {
	words := wordsOf(name)
	return amountName.MatchString(words) || unitName.MatchString(words) || durationName.MatchString(words) || placeName.MatchString(words) || firstIDName.MatchString(name)
}

func namesTime(name string) bool { return timeName.MatchString(wordsOf(name)) }
